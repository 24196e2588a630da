"""The parts of the window that show the state and send requests to the controller."""

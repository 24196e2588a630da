"""Parts that several views share. They know nothing of the controller."""

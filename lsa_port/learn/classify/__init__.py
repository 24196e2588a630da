"""The classifiers, and the contract that they share."""

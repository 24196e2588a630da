"""The ``.lsa`` file: its container, and a record for each kind of content."""

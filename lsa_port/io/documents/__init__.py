"""Texts that come as files of their own, alone or in a folder or zip."""

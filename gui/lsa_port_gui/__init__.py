"""The desktop app of lsa_port."""

"""``python -m lsa_port`` is the ``lsa-port`` command."""

from lsa_port.cli import main

raise SystemExit(main())

"""``python -m lsa_port_gui`` is the ``lsa-port-gui`` command."""

from lsa_port_gui.app import main

raise SystemExit(main())

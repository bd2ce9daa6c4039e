"""The demo, and the analysis of uploaded files. The work itself is done in other processes: see `runner`."""

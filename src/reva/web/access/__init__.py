"""Who may do what: links, sign-ins, and the gate that every request passes."""

"""The teacher's side: the room's progress, marking, the offline kit, and JupyterHub."""

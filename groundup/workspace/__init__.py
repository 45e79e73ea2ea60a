"""The learner's side: their folder, JupyterLab, their progress, and the doctor."""

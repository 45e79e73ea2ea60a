"""`groundup doctor`: a health report that is safe to paste.

It has to work where nothing else does, so every module here imports only the standard library at its top,
and each check runs in a child process.
"""

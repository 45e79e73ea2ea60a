ATTEMPTS = {
    "make_message": [
        "def make_message(role, text):\n    return dict(content=text.lstrip().rstrip(), role=role)",
        ('"content": text', '"text": text', 'its key is "content"'),
        (".strip()", "", "spaces or a newline"),
        ("return {", "message = {", "returned None"),
    ],
}

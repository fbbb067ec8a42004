"""Leads PyInstaller to the hook beside this file, through an entry point."""


def hook_folders() -> list[str]:
    return list(__path__)

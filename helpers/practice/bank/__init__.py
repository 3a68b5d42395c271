"""The exercises: one module for each lesson or exam, discovered by `catalog`.

A module's name seeds its draws, so a released module is never renamed. Looking up an exercise
imports the modules before its own, so import everything from outside `practice`, `core` and `stats`
lazily, and fit models only inside functions.
"""

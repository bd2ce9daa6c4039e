"""The forms. They check what one field can; the rest is checked under the event's lock."""

"""The words of a study: found by language, edited by the user, and shown as people wrote them."""

from django.db import models


class Endpoint(models.Model):
    """An annotator that users can choose: built in, or a service that an admin set up."""

    name = models.SlugField(unique=True)
    title = models.CharField(max_length=100)

    def __str__(self) -> str:
        return self.title

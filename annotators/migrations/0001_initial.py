import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.SlugField(unique=True)),
                ("title", models.CharField(max_length=100)),
                ("adapter", models.CharField(max_length=40)),
                ("enabled", models.BooleanField(default=False)),
                ("everyone", models.BooleanField(default=True)),
                ("index", models.CharField(blank=True, max_length=200)),
                ("address", models.CharField(blank=True, max_length=500)),
                ("own_server", models.BooleanField(default=False)),
                ("language", models.CharField(default="en", max_length=12)),
                ("sealed_key", models.TextField(blank=True)),
                ("recipe", models.JSONField(blank=True, default=dict)),
                ("concurrency", models.PositiveSmallIntegerField(default=1)),
                ("rate", models.FloatField(blank=True, null=True)),
                ("daily_quota", models.PositiveIntegerField(blank=True, null=True)),
                ("timeout", models.FloatField(default=30)),
                ("edition", models.PositiveIntegerField(default=1)),
                ("next_call", models.DateTimeField(null=True)),
                ("measured_seconds", models.FloatField(null=True)),
                (
                    "users",
                    models.ManyToManyField(
                        blank=True, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.CharField(max_length=100)),
                ("who", models.CharField(max_length=150)),
                ("what", models.TextField()),
                ("when", models.DateTimeField(auto_now_add=True)),
                (
                    "endpoint",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="changes",
                        to="annotators.endpoint",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("connections", models.PositiveSmallIntegerField()),
                ("expires", models.DateTimeField()),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="leases",
                        to="annotators.endpoint",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredReply",
            fields=[
                ("key", models.CharField(max_length=48, primary_key=True, serialize=False)),
                ("text_digest", models.CharField(db_index=True, max_length=24)),
                ("body", models.BinaryField()),
                ("expires", models.DateTimeField(null=True)),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replies",
                        to="annotators.endpoint",
                    ),
                ),
                (
                    "payer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredTitle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=30)),
                ("scheme", models.CharField(max_length=10)),
                ("name", models.CharField(max_length=255)),
                ("title", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("language", "scheme", "name"), name="one_answer_a_name"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Usage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                ("calls", models.IntegerField(default=0)),
                (
                    "endpoint",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="usage",
                        to="annotators.endpoint",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WikipediaAccess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("enabled", models.BooleanField(default=False)),
                ("contact", models.CharField(blank=True, max_length=200)),
                (
                    "address",
                    models.CharField(
                        default="https://{language}.wikipedia.org/w/api.php", max_length=300
                    ),
                ),
                (
                    "wikidata_address",
                    models.CharField(default="https://www.wikidata.org/w/api.php", max_length=300),
                ),
                ("next_request", models.DateTimeField(null=True)),
                ("changed_by", models.CharField(blank=True, max_length=150)),
                ("changed", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("enabled", False),
                            models.Q(("contact", ""), _negated=True),
                            _connector="OR",
                        ),
                        name="contact_if_enabled",
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.CheckConstraint(
                condition=models.Q(("concurrency__gte", 1)), name="some_concurrency"
            ),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.CheckConstraint(
                condition=models.Q(("rate__gt", 0)), name="some_rate"
            ),
        ),
    ]

"""`__in` with any number of keys, on SQLite too."""

import json
from typing import Any

from django.db.models import ForeignKey, IntegerField
from django.db.models.fields.related_lookups import RelatedIn
from django.db.models.lookups import In


@IntegerField.register_lookup
class AmongKeys(In):
    """SQLite's default build takes 32,766 parameters, fewer than a term may have meetings."""

    def process_rhs(self, compiler: Any, connection: Any) -> Any:
        sql, keys = super().process_rhs(compiler, connection)
        if connection.vendor == "sqlite" and self.rhs_is_direct_value() and len(keys) > 500:
            return "(SELECT value FROM json_each(%s))", [json.dumps(keys)]
        return sql, keys


@ForeignKey.register_lookup
class AmongRelatedKeys(AmongKeys, RelatedIn):
    pass

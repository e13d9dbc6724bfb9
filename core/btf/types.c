#include "core/btf/btf.h"

/* In the word after an integer's header. */
enum {
	INT_IS_SIGNED = 1 << 24,
	INT_IS_BOOL = 4 << 24,
};

static int64_t next_enumerator(struct btf_record *record)
{
	uint32_t value = btf_next_word(record);

	if (record->kind == BTF_ENUM64)
		return (int64_t)(value | (uint64_t)btf_next_word(record) << 32);
	return record->flag ? (int32_t)value : (int64_t)value;
}

bool btf_type(struct btf *btf, unsigned word_size, uint32_t id, struct type *type)
{
	static const uint8_t kinds[BTF_KIND_LIMIT] = {
	        [BTF_INT] = TYPE_INTEGER,        [BTF_POINTER] = TYPE_POINTER,
	        [BTF_ARRAY] = TYPE_ARRAY,        [BTF_STRUCT] = TYPE_STRUCT,
	        [BTF_UNION] = TYPE_UNION,        [BTF_ENUM] = TYPE_ENUM,
	        [BTF_FORWARD] = TYPE_STRUCT,     [BTF_TYPEDEF] = TYPE_TYPEDEF,
	        [BTF_VOLATILE] = TYPE_QUALIFIED, [BTF_CONST] = TYPE_QUALIFIED,
	        [BTF_RESTRICT] = TYPE_QUALIFIED, [BTF_FUNCTION] = TYPE_OTHER,
	        [BTF_PROTOTYPE] = TYPE_FUNCTION, [BTF_VARIABLE] = TYPE_OTHER,
	        [BTF_SECTION] = TYPE_OTHER,      [BTF_DECLARATION_TAG] = TYPE_OTHER,
	        [BTF_FLOAT] = TYPE_FLOAT,        [BTF_TYPE_TAG] = TYPE_QUALIFIED,
	        [BTF_ENUM64] = TYPE_ENUM,
	};
	struct btf_record record;
	uint32_t encoding;

	if (!btf_record(btf, id, &record))
		return false;
	*type = (struct type){.id = id, .kind = kinds[record.kind], .name = record.name};
	switch (type->kind) {
	case TYPE_POINTER:
		type->size = word_size;
		/* fall through */
	case TYPE_TYPEDEF:
	case TYPE_QUALIFIED:
	case TYPE_FUNCTION:
		type->target = record.size_or_type;
		return true;
	case TYPE_ARRAY:
		type->target = btf_next_word(&record);
		btf_next_word(&record); /* the index's type */
		type->length = btf_next_word(&record);
		return !record.is_bad;
	case TYPE_INTEGER:
		encoding = btf_next_word(&record);
		type->is_signed = encoding & INT_IS_SIGNED;
		if (encoding & INT_IS_BOOL)
			type->kind = TYPE_BOOL;
		break;
	case TYPE_ENUM:
		type->is_declaration = !record.count;
		while (record.flag && record.count--) {
			btf_next_name(&record);
			type->is_signed |= next_enumerator(&record) < 0;
		}
		break;
	default:
		type->is_declaration = record.kind == BTF_FORWARD;
		if (type->is_declaration && record.flag)
			type->kind = TYPE_UNION;
	}
	type->size = record.size_or_type;
	return !record.is_bad;
}

/* Before Linux 5.0 a bitfield's width was that of an integer type made for it. */
static bool apply_integer_width(struct btf *btf, struct member *member)
{
	struct btf_record integer;

	if (!btf_record(btf, (uint32_t)member->type, &integer))
		return false;
	if (integer.kind != BTF_INT)
		return true;
	uint32_t encoding = btf_next_word(&integer);

	member->bit_offset += encoding >> 16 & 0xff;
	if ((encoding & 0xff) != integer.size_or_type * 8)
		member->bit_size = encoding & 0xff;
	return !integer.is_bad;
}

bool btf_members(struct btf *btf, uint32_t id, struct members *members)
{
	struct btf_record record;

	if (!btf_record(btf, id, &record))
		return false;
	while (record.count-- && !record.is_bad) {
		struct member *member = vector_add(members);

		member->name = btf_next_name(&record);
		if (record.kind == BTF_ENUM || record.kind == BTF_ENUM64) {
			member->value = next_enumerator(&record);
			continue;
		}
		member->type = btf_next_word(&record);
		uint32_t place = btf_next_word(&record);

		member->bit_offset = record.flag ? place & 0xffffff : place;
		if (record.flag)
			member->bit_size = place >> 24;
		else if (!record.is_bad && !apply_integer_width(btf, member))
			return false;
	}
	return !record.is_bad;
}

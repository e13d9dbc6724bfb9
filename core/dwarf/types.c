/* Types and their members. */
#include "core/dwarf/dwarf.h"

enum {
	MAX_DIMENSIONS = 1 << (64 - ID_SPARE_SHIFT),
	MAX_PLAIN_STEPS = 4096,
};

static enum type_kind kind_of_tag(unsigned tag)
{
	static const uint8_t kinds[][2] = {
	        {DW_TAG_pointer_type, TYPE_POINTER},
	        {DW_TAG_typedef, TYPE_TYPEDEF},
	        {DW_TAG_base_type, TYPE_INTEGER},
	        {DW_TAG_structure_type, TYPE_STRUCT},
	        {DW_TAG_const_type, TYPE_QUALIFIED},
	        {DW_TAG_array_type, TYPE_ARRAY},
	        {DW_TAG_subroutine_type, TYPE_FUNCTION},
	        {DW_TAG_union_type, TYPE_UNION},
	        {DW_TAG_enumeration_type, TYPE_ENUM},
	        {DW_TAG_class_type, TYPE_CLASS},
	        {DW_TAG_volatile_type, TYPE_QUALIFIED},
	        {DW_TAG_restrict_type, TYPE_QUALIFIED},
	        {DW_TAG_atomic_type, TYPE_QUALIFIED},
	        {DW_TAG_reference_type, TYPE_REFERENCE},
	        {DW_TAG_rvalue_reference_type, TYPE_REFERENCE},
	};

	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (kinds[i][0] == tag)
			return kinds[i][1];
	return TYPE_OTHER;
}

/* A type that lives in a type unit leaves only a stub in the units that use it. */
static bool type_entry(struct dwarf *dwarf, type_id id, struct dw_entry *entry)
{
	if (!entry_of_id(dwarf, id, entry))
		return false;
	dw_follow(entry, DW_AT_signature, entry);
	return true;
}

/* The first size that is stated along the chain of an entry's types. */
static uint64_t stated_size(struct dw_entry entry)
{
	for (int i = 0; i < TYPE_MAX_DEPTH && !dw_has(&entry, DW_AT_byte_size); i++)
		if (!dw_follow(&entry, DW_AT_type, &entry) &&
		    !dw_follow(&entry, DW_AT_signature, &entry))
			break;
	return dw_number(&entry, DW_AT_byte_size);
}

static void read_base_type(const struct dw_entry *entry, struct type *type)
{
	unsigned encoding = (unsigned)dw_number(entry, DW_AT_encoding);

	type->is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
	if (encoding == DW_ATE_boolean)
		type->kind = TYPE_BOOL;
	else if (encoding == DW_ATE_float)
		type->kind = TYPE_FLOAT;
	else if (!type->is_signed && encoding != DW_ATE_unsigned &&
	         encoding != DW_ATE_unsigned_char && encoding != DW_ATE_UTF)
		type->kind = TYPE_OTHER;
}

static bool read_constant(const struct dw_entry *entry, unsigned name, uint64_t *number)
{
	struct dw_value value;

	if (!dw_attribute(entry, name, &value) || value.class > DW_SIGNED)
		return false;
	*number = value.number;
	return true;
}

/* Old compilers give a flexible array the upper bound -1, in an address's width. */
static uint64_t subrange_length(const struct dw_entry *subrange)
{
	uint64_t length = 0;

	if (!read_constant(subrange, DW_AT_count, &length) &&
	    read_constant(subrange, DW_AT_upper_bound, &length))
		length += 1 - dw_number(subrange, DW_AT_lower_bound);
	if (subrange->unit->format.address_size == 4)
		return (uint32_t)length;
	return (int64_t)length < 0 ? 0 : length;
}

/* One entry holds all the dimensions; the spare bits of an id count those already passed. */
static void read_array(const struct dw_entry *entry, struct type *type)
{
	unsigned wanted = (unsigned)(type->id >> ID_SPARE_SHIFT), dimension = 0;
	struct dw_entry child;

	for (bool more = dw_first_child(entry, &child); more; more = dw_next(&child, false)) {
		if (child.tag != DW_TAG_subrange_type)
			continue;
		if (dimension == wanted)
			type->length = subrange_length(&child);
		if (++dimension == MAX_DIMENSIONS)
			dwarf_reject(entry, "an array has too many dimensions");
	}
	if (wanted + 1 < dimension)
		type->target = type->id + ((uint64_t)1 << ID_SPARE_SHIFT);
	if (dw_has(entry, DW_AT_GNU_vector)) {
		type->kind = TYPE_OTHER;
		if (!type->size)
			type->size = type->length * stated_size(*entry);
	}
}

static bool has_negative_enumerator(const struct dw_entry *entry)
{
	struct dw_entry child;
	struct dw_value value;

	for (bool more = dw_first_child(entry, &child); more; more = dw_next(&child, false))
		if (dw_attribute(&child, DW_AT_const_value, &value) && value.class == DW_SIGNED &&
		    (int64_t)value.number < 0)
			return true;
	return false;
}

bool dwarf_type(struct source *source, type_id id, struct type *type)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct dw_entry entry;

	if (!type_entry(dwarf, id, &entry))
		return dwarf_is_sound(dwarf);
	*type = (struct type){
	        .id = id,
	        .kind = kind_of_tag(entry.tag),
	        .name = dwarf_string(dwarf, &entry, DW_AT_name),
	        .target = entry_type(&entry),
	        .size = dw_number(&entry, DW_AT_byte_size),
	        .alignment = (uint32_t)dw_number(&entry, DW_AT_alignment),
	};
	if (entry.tag == DW_TAG_base_type) {
		read_base_type(&entry, type);
	} else if (type->kind == TYPE_ARRAY) {
		read_array(&entry, type);
	} else if (type->kind == TYPE_ENUM) {
		type->size = stated_size(entry);
		type->is_signed = has_negative_enumerator(&entry);
		type->is_declaration = !type->size;
	} else if (type_is_record(type)) {
		type->is_declaration = dw_has(&entry, DW_AT_declaration);
	} else if (!type->size && (type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE)) {
		type->size = entry.unit->format.address_size;
	}
	return dwarf_is_sound(dwarf);
}

/* In bytes. False for a virtual base, whose place varies. */
static bool read_member_offset(const struct dw_entry *entry, uint64_t *offset)
{
	struct dw_operation operation;
	struct dw_value value;

	*offset = 0;
	if (!dw_attribute(entry, DW_AT_data_member_location, &value))
		return true;
	*offset = value.number;
	if (value.class != DW_BLOCK)
		return true;
	if (!dw_next_operation(entry->unit, &value.bytes, &operation))
		return false;
	*offset = operation.first;
	return operation.code == DW_OP_plus_uconst && !dw_more(&value.bytes);
}

static bool read_member(struct dwarf *dwarf, const struct dw_entry *entry, struct member *member)
{
	uint64_t offset, from_top;

	member->name = dwarf_string(dwarf, entry, DW_AT_name);
	if (entry->tag == DW_TAG_enumerator) {
		member->value = (int64_t)dw_number(entry, DW_AT_const_value);
		return true;
	}
	/* Before version 5, a static member is a member that is only declared. */
	if (dw_has(entry, DW_AT_declaration) || !read_member_offset(entry, &offset))
		return false;
	member->type = entry_type(entry);
	member->bit_size = (uint32_t)dw_number(entry, DW_AT_bit_size);
	member->bit_offset = 8 * offset + dw_number(entry, DW_AT_data_bit_offset);
	/* The older encoding counts from the most significant bit of the storage unit. */
	if (read_constant(entry, DW_AT_bit_offset, &from_top))
		member->bit_offset +=
		        entry->unit->section->file->big_endian
		                ? from_top
		                : 8 * stated_size(*entry) - from_top - member->bit_size;
	/* A bitfield with no name is padding. */
	return member->name || !member->bit_size;
}

bool dwarf_members(struct source *source, const struct type *type, struct members *members)
{
	struct dwarf *dwarf = dwarf_of(source);
	struct dw_entry entry;

	for (bool more = type_entry(dwarf, type->id, &entry) && dw_first_child(&entry, &entry);
	     more; more = dw_next(&entry, false)) {
		if ((entry.tag == DW_TAG_member || entry.tag == DW_TAG_inheritance ||
		     entry.tag == DW_TAG_enumerator) &&
		    !read_member(dwarf, &entry, vector_add(members)))
			members->count--;
	}
	return dwarf_is_sound(dwarf);
}

/*
 * Only clang says how a class is passed. For GCC's, any method could be a copy constructor or a
 * destructor, which makes it go by a hidden reference.
 */
static bool is_plain(struct dw_entry entry, unsigned depth, unsigned *steps)
{
	dw_follow(&entry, DW_AT_signature, &entry);

	enum type_kind kind = kind_of_tag(entry.tag);
	struct dw_entry child;

	if (depth > TYPE_MAX_DEPTH || ++*steps > MAX_PLAIN_STEPS)
		return false;
	if (kind == TYPE_TYPEDEF || kind == TYPE_QUALIFIED || kind == TYPE_ARRAY ||
	    entry.tag == DW_TAG_member || entry.tag == DW_TAG_inheritance)
		return !dw_follow(&entry, DW_AT_type, &entry) || is_plain(entry, depth + 1, steps);
	if (!dw_is(&entry, DW_RECORDS))
		return true;
	if (dw_has(&entry, DW_AT_calling_convention))
		return dw_number(&entry, DW_AT_calling_convention) == DW_CC_pass_by_value;
	for (bool more = dw_first_child(&entry, &child); more; more = dw_next(&child, false)) {
		bool is_part = child.tag == DW_TAG_inheritance ||
		               (child.tag == DW_TAG_member && !dw_has(&child, DW_AT_declaration));

		if (child.tag == DW_TAG_subprogram || dw_has(&child, DW_AT_virtuality) ||
		    (is_part && !is_plain(child, depth + 1, steps)))
			return false;
	}
	return !dw_has(&entry, DW_AT_declaration);
}

bool dwarf_is_plain_type(struct dwarf *dwarf, type_id id)
{
	struct dw_entry entry;
	unsigned steps = 0;

	return id == VOID_TYPE || (entry_of_id(dwarf, id, &entry) && is_plain(entry, 0, &steps));
}

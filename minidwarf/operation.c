/* Decoding the operations of an expression. What they mean is left to the caller. */
#include "minidwarf/internal.h"

enum {
	NUMBERED = 32 /* operations in each of the families lit, reg and breg */
};

/* Those that take operands. */
static const struct operands {
	uint8_t code, first, second;
} operands[] = {
        {DW_OP_regx, AS_LEB, 0},
        {DW_OP_bregx, AS_LEB, AS_SIGNED_LEB},
        {DW_OP_fbreg, AS_SIGNED_LEB, 0},
        {DW_OP_addr, AS_ADDRESS, 0},
        {DW_OP_piece, AS_LEB, 0},
        {DW_OP_entry_value, AS_BLOCK, 0},
        {DW_OP_plus_uconst, AS_LEB, 0},
        {DW_OP_const1u, 1, 0},
        {DW_OP_const1s, 1 | SIGNED, 0},
        {DW_OP_const2u, 2, 0},
        {DW_OP_const2s, 2 | SIGNED, 0},
        {DW_OP_const4u, 4, 0},
        {DW_OP_const4s, 4 | SIGNED, 0},
        {DW_OP_const8u, 8, 0},
        {DW_OP_const8s, 8, 0},
        {DW_OP_constu, AS_LEB, 0},
        {DW_OP_consts, AS_SIGNED_LEB, 0},
        {DW_OP_pick, 1, 0},
        {DW_OP_bra, 2 | SIGNED, 0},
        {DW_OP_skip, 2 | SIGNED, 0},
        {DW_OP_deref_size, 1, 0},
        {DW_OP_xderef_size, 1, 0},
        {DW_OP_call2, 2, 0},
        {DW_OP_call4, 4, 0},
        {DW_OP_call_ref, AS_REFERENCE, 0},
        {DW_OP_bit_piece, AS_LEB, AS_LEB},
        {DW_OP_implicit_value, AS_BLOCK, 0},
        {DW_OP_implicit_pointer, AS_REFERENCE, AS_SIGNED_LEB},
        {DW_OP_addrx, AS_LEB, 0},
        {DW_OP_constx, AS_LEB, 0},
        {DW_OP_const_type, AS_LEB, 1 | COUNTED},
        {DW_OP_regval_type, AS_LEB, AS_LEB},
        {DW_OP_deref_type, 1, AS_LEB},
        {DW_OP_xderef_type, 1, AS_LEB},
        {DW_OP_convert, AS_LEB, 0},
        {DW_OP_reinterpret, AS_LEB, 0},
        {DW_OP_GNU_parameter_ref, 4, 0},
        {DW_OP_GNU_variable_value, AS_REFERENCE, 0},
};

static uint8_t standard_code(uint8_t code)
{
	static const uint8_t synonyms[][2] = {
	        {DW_OP_GNU_push_tls_address, DW_OP_form_tls_address},
	        {DW_OP_GNU_implicit_pointer, DW_OP_implicit_pointer},
	        {DW_OP_GNU_entry_value, DW_OP_entry_value},
	        {DW_OP_GNU_const_type, DW_OP_const_type},
	        {DW_OP_GNU_regval_type, DW_OP_regval_type},
	        {DW_OP_GNU_deref_type, DW_OP_deref_type},
	        {DW_OP_GNU_convert, DW_OP_convert},
	        {DW_OP_GNU_reinterpret, DW_OP_reinterpret},
	        {DW_OP_GNU_addr_index, DW_OP_addrx},
	        {DW_OP_GNU_const_index, DW_OP_constx},
	};

	for (size_t i = 0; i < sizeof(synonyms) / sizeof(synonyms[0]); i++)
		if (synonyms[i][0] == code)
			return synonyms[i][1];
	return code;
}

static void read_operands(struct dw_unit *unit, struct dw_cursor *expression,
                          struct dw_operation *operation)
{
	for (size_t i = 0; i < sizeof(operands) / sizeof(operands[0]); i++) {
		const struct operands *known = &operands[i];

		if (known->code != operation->code)
			continue;
		operation->first =
		        dw_decode(expression, &unit->format, known->first, &operation->block);
		if (known->second)
			operation->second = dw_decode(expression, &unit->format, known->second,
			                              &operation->block);
		return;
	}
	operation->is_unknown =
	        operation->code > DW_OP_reinterpret && operation->code != DW_OP_GNU_uninit;
}

bool dw_next_operation(struct dw_unit *unit, struct dw_cursor *expression,
                       struct dw_operation *operation)
{
	static const uint8_t families[] = {DW_OP_consts, DW_OP_regx, DW_OP_bregx};

	if (!dw_more(expression))
		return false;

	uint8_t code = dw_byte(expression);

	*operation = (struct dw_operation){0};
	if (code >= DW_OP_lit0 && code < DW_OP_breg0 + NUMBERED) {
		operation->code = families[(code - DW_OP_lit0) / NUMBERED];
		operation->first = (unsigned)(code - DW_OP_lit0) % NUMBERED;
		if (code >= DW_OP_breg0)
			operation->second = (uint64_t)dw_signed_leb(expression);
		return true;
	}
	operation->code = code = standard_code(code);
	read_operands(unit, expression, operation);
	if (code == DW_OP_addrx || code == DW_OP_constx)
		operation->first = dw_indexed_address(unit, operation->first);
	if (code == DW_OP_addrx)
		operation->code = DW_OP_addr;
	if (code == DW_OP_constx || (code >= DW_OP_const1u && code <= DW_OP_constu))
		operation->code = DW_OP_consts;
	if (operation->is_unknown)
		expression->at = expression->end;
	return true;
}

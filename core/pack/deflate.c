/* The format is RFC 1950 and RFC 1951. */
#include "core/pack/deflate.h"

#include <zlib.h>

enum {
	END_OF_BLOCK = 256,
	FIRST_DISTANCE = 286, /* distance symbols follow the others here, as they do in a header */
	SYMBOLS = FIRST_DISTANCE + 30,
	HEADER_SYMBOLS = 19,
	MIN_MATCH = 3,
	MAX_MATCH = 258,
	WINDOW = 32768,

	HASH_BITS = 13,
	MAX_PROBES = 16,
	LONG_MATCH = 32, /* from here on a match is taken whole, and not searched for again */
	UNSEEN_BITS = 11,
};

struct match {
	uint16_t length, distance;
};

struct position {
	uint32_t older; /* the last position with the same hash, plus 1 */
	uint32_t cost;  /* in bits, from here to the end */
	struct match longest;
	struct match taken; /* a literal has length 1 */
};

struct encoder {
	struct text *out;
	uint32_t pending;
	unsigned pending_bits;
	uint32_t counts[SYMBOLS];
	uint8_t bits[SYMBOLS];
	uint16_t codes[SYMBOLS];
	uint8_t length_costs[MAX_MATCH + 1];
};

/* A symbol and the plain bits that follow it. */
struct token {
	unsigned symbol, extra_bits, extra;
};

static void put_bits(struct encoder *encoder, unsigned value, unsigned count)
{
	encoder->pending |= value << encoder->pending_bits;
	for (encoder->pending_bits += count; encoder->pending_bits >= 8;
	     encoder->pending_bits -= 8) {
		*vector_add(encoder->out) = (char)encoder->pending;
		encoder->pending >>= 8;
	}
}

/* Lengths and distances share a scheme: 2^`precision` symbols for each power of two. */
static struct token ranged_token(unsigned first, unsigned value, unsigned precision)
{
	unsigned extra_bits = 31 - (unsigned)__builtin_clz(value >> precision | 1);

	return (struct token){first + (extra_bits << precision) + (value >> extra_bits), extra_bits,
	                      value & ((1U << extra_bits) - 1)};
}

static struct token length_token(unsigned length)
{
	return length == MAX_MATCH ? (struct token){FIRST_DISTANCE - 1, 0, 0}
	                           : ranged_token(END_OF_BLOCK + 1, length - MIN_MATCH, 2);
}

static struct token distance_token(unsigned distance)
{
	return ranged_token(FIRST_DISTANCE, distance - 1, 1);
}

static unsigned token_cost(const struct encoder *encoder, struct token token)
{
	unsigned bits = encoder->bits[token.symbol];

	return (bits ? bits : UNSEEN_BITS) + token.extra_bits;
}

/* Every run of tokens is gone through twice: to count them, and then to write them. */
static void put_token(struct encoder *encoder, struct token token, bool writing)
{
	encoder->counts[token.symbol]++;
	if (!writing)
		return;
	put_bits(encoder, encoder->codes[token.symbol], encoder->bits[token.symbol]);
	put_bits(encoder, token.extra, token.extra_bits);
}

struct node {
	uint32_t weight;
	uint16_t symbol, depth; /* until the tree is whole, `depth` is the parent's index */
};

static int compare_nodes(const void *left, const void *right)
{
	return (int)(((const struct node *)left)->weight - ((const struct node *)right)->weight);
}

/* Huffman's algorithm over sorted leaves. Gives the greatest depth. */
static unsigned grow_tree(struct node *nodes, size_t leaves)
{
	size_t leaf = 0, inner = leaves, root = 2 * leaves - 2;

	for (size_t parent = leaves; parent <= root; parent++) {
		nodes[parent] = (struct node){0};
		for (int child = 0; child < 2; child++) {
			bool takes_leaf =
			        leaf < leaves &&
			        (inner == parent || nodes[leaf].weight <= nodes[inner].weight);
			struct node *lightest = &nodes[takes_leaf ? leaf++ : inner++];

			lightest->depth = (uint16_t)parent;
			nodes[parent].weight += lightest->weight;
		}
	}
	for (size_t index = root; index--;)
		nodes[index].depth = (uint16_t)(nodes[nodes[index].depth].depth + 1);
	return nodes->depth;
}

/* Gives codes of at most `limit` bits to some symbols by their counts, and resets those. */
static void make_codes(struct encoder *encoder, unsigned first, unsigned end, unsigned limit)
{
	struct node nodes[2 * FIRST_DISTANCE];
	struct {
		VECTOR_OF(struct node);
	} leaves = {nodes, 0, 0};

	for (unsigned symbol = first; symbol < end; symbol++) {
		/* A tree needs two leaves. */
		if (encoder->counts[symbol] || leaves.count + (end - symbol) <= 2)
			nodes[leaves.count++] =
			        (struct node){encoder->counts[symbol], (uint16_t)symbol, 0};
		encoder->counts[symbol] = encoder->bits[symbol] = 0;
	}
	vector_sort(&leaves, compare_nodes);
	while (grow_tree(nodes, leaves.count) > limit)
		for_each (leaf, &leaves)
			leaf->weight = leaf->weight / 2 + 1;
	for_each (leaf, &leaves)
		encoder->bits[leaf->symbol] = (uint8_t)leaf->depth;

	/* Codes go out from their top bit, so they are kept, and counted up, in reverse. */
	for (unsigned bits = 1, code = 0; bits <= limit; bits++) {
		for (unsigned symbol = first; symbol < end; symbol++) {
			if (encoder->bits[symbol] != bits)
				continue;
			encoder->codes[symbol] = (uint16_t)code;
			for (unsigned bit = 1U << (bits - 1); bit && !((code ^= bit) & bit);)
				bit >>= 1;
		}
	}
}

static void find_matches(struct position *positions, const uint8_t *bytes, uint32_t size)
{
	uint32_t newest[1 << HASH_BITS] = {0};

	for (uint32_t at = 0; at + 4 <= size; at++) {
		struct position *here = &positions[at];
		uint32_t word = (uint32_t)(bytes[at] | bytes[at + 1] << 8 | bytes[at + 2] << 16) |
		                (uint32_t)bytes[at + 3] << 24;
		uint32_t *slot = &newest[word * 0x9e3779b1 >> (32 - HASH_BITS)];
		uint32_t limit = size - at < MAX_MATCH ? size - at : MAX_MATCH;
		uint32_t older = here->older = *slot;

		*slot = at + 1;
		if (at && here[-1].longest.length > LONG_MATCH) {
			here->longest = here[-1].longest;
			here->longest.length--;
			continue;
		}
		for (int probes = MAX_PROBES;
		     probes-- && older && at - older < WINDOW - 1 && here->longest.length < limit;
		     older = positions[older - 1].older) {
			const uint8_t *earlier = bytes + older - 1;
			uint16_t length = 0;

			if (earlier[here->longest.length] != bytes[at + here->longest.length])
				continue;
			while (length < limit && earlier[length] == bytes[at + length])
				length++;
			if (length > here->longest.length)
				here->longest = (struct match){length, (uint16_t)(at + 1 - older)};
		}
	}
}

static void weigh_match(const struct encoder *encoder, struct position *here)
{
	struct match match = here->longest;
	unsigned reach = token_cost(encoder, distance_token(match.distance));
	unsigned shortest = match.length > LONG_MATCH ? match.length : MIN_MATCH;

	for (; match.length >= shortest; match.length--) {
		uint32_t cost =
		        here[match.length].cost + reach + encoder->length_costs[match.length];

		if (cost < here->cost) {
			here->cost = cost;
			here->taken = match;
		}
	}
}

/* Finds the cheapest way through the bytes under the present codes. */
static void choose_matches(struct encoder *encoder, struct position *positions,
                           const uint8_t *bytes, uint32_t size)
{
	for (unsigned length = MIN_MATCH; length <= MAX_MATCH; length++)
		encoder->length_costs[length] = (uint8_t)token_cost(encoder, length_token(length));
	for (uint32_t at = size; at--;) {
		struct position *here = &positions[at];

		here->taken.length = 1;
		here->cost = here[1].cost + token_cost(encoder, (struct token){bytes[at], 0, 0});
		if (here->longest.length >= MIN_MATCH)
			weigh_match(encoder, here);
	}
}

static void put_data(struct encoder *encoder, const struct position *positions,
                     const uint8_t *bytes, uint32_t size, bool writing)
{
	for (uint32_t at = 0; at < size; at += positions[at].taken.length) {
		if (positions[at].taken.length == 1) {
			put_token(encoder, (struct token){bytes[at], 0, 0}, writing);
		} else {
			put_token(encoder, length_token(positions[at].taken.length), writing);
			put_token(encoder, distance_token(positions[at].taken.distance), writing);
		}
	}
	put_token(encoder, (struct token){END_OF_BLOCK, 0, 0}, writing);
}

static void put_code_lengths(struct encoder *encoder, const uint8_t *bits, bool writing)
{
	for (unsigned at = 0, run; at < SYMBOLS; at += run) {
		struct token token = {bits[at], 0, 0};

		for (run = 1; at + run < SYMBOLS && bits[at + run] == bits[at] &&
		              run < (bits[at] ? 6U : 138U);)
			run++;
		if (run >= 11)
			token = (struct token){18, 7, run - 11};
		else if (run >= 3 && !bits[at])
			token = (struct token){17, 3, run - 3};
		else if (run >= 3 && at && bits[at - 1] == bits[at])
			token = (struct token){16, 2, run - 3};
		else
			run = 1;
		put_token(encoder, token, writing);
	}
}

static void put_header(struct encoder *encoder, bool is_last)
{
	static const uint8_t order[HEADER_SYMBOLS] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
	                                              11, 4,  12, 3, 13, 2, 14, 1, 15};
	const unsigned own_codes = 2;

	put_bits(encoder, own_codes << 1 | is_last, 3);
	put_bits(encoder, FIRST_DISTANCE - (END_OF_BLOCK + 1), 5);
	put_bits(encoder, SYMBOLS - FIRST_DISTANCE - 1, 5);
	put_bits(encoder, HEADER_SYMBOLS - 4, 4);
	struct encoder header = *encoder;

	put_code_lengths(&header, encoder->bits, false);
	make_codes(&header, 0, HEADER_SYMBOLS, 7);
	for (size_t index = 0; index < HEADER_SYMBOLS; index++)
		put_bits(&header, header.bits[order[index]], 3);
	put_code_lengths(&header, encoder->bits, true);
	encoder->pending = header.pending;
	encoder->pending_bits = header.pending_bits;
}

static void put_block(struct encoder *encoder, const uint8_t *bytes, uint32_t size, bool is_last)
{
	struct arena arena = {0};
	struct position *positions = arena_allocate(&arena, (size + 1) * sizeof(*positions));

	find_matches(positions, bytes, size);
	/* Codes and choices depend on each other, so start from a guess and refine both. */
	memset(encoder->counts, 0, sizeof(encoder->counts));
	for (uint32_t at = 0; at < size; at++)
		encoder->counts[bytes[at]]++;
	make_codes(encoder, 0, END_OF_BLOCK, 15);
	memset(encoder->bits + END_OF_BLOCK, 4, SYMBOLS - END_OF_BLOCK);
	for (int round = 0; round < 2; round++) {
		choose_matches(encoder, positions, bytes, size);
		put_data(encoder, positions, bytes, size, false);
		make_codes(encoder, 0, FIRST_DISTANCE, 15);
		make_codes(encoder, FIRST_DISTANCE, SYMBOLS, 15);
	}
	put_header(encoder, is_last);
	put_data(encoder, positions, bytes, size, true);
	arena_release(&arena);
}

void deflate_parts(struct text *out, const struct text *parts, size_t count)
{
	const unsigned zlib_header = 0xda78;
	struct encoder encoder = {.out = out};
	uLong checksum = 1;

	put_bits(&encoder, zlib_header, 16);
	for (const struct text *part = parts; part < parts + count; part++) {
		const uint8_t *bytes = (const uint8_t *)text_string(part);
		bool is_last = part + 1 == parts + count;

		if (part->count || is_last)
			put_block(&encoder, bytes, (uint32_t)part->count, is_last);
		checksum = adler32(checksum, bytes, (uInt)part->count);
	}
	put_bits(&encoder, 0, -encoder.pending_bits & 7);
	for (int shift = 24; shift >= 0; shift -= 8)
		put_bits(&encoder, checksum >> shift & 0xff, 8);
}

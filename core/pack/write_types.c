/*
 * Every unit has its own copy of the types that it uses. Two copies are one type if nothing that
 * can be reached from them tells them apart, which is found by splitting classes until none splits.
 */
#include "core/pack/writer.h"

enum {
	SEVERAL = INT32_MAX,
	NEAR_TYPES = 64,
};

struct type_node {
	uint32_t label;
	uint32_t first_edge; /* the next node's is where this one's end */
	uint32_t class;
	uint32_t name : 31; /* of a type that can be merely declared: a label too; else 0 */
	uint32_t is_declaration : 1;
};

/* Node 0 is void. */
static uint32_t node_number(struct type_graph *graph, type_id id)
{
	return id == VOID_TYPE ? 0 : set_add(&graph->ids, &id, sizeof(id));
}

static void put_type_head(struct table_writer *label, const struct type *type)
{
	bool has_extent = type->length || type->alignment;

	put_number(label, FIELD_NUMBERS,
	           type->kind | (unsigned)type->is_signed << TYPE_IS_SIGNED |
	                   (unsigned)(type->target != VOID_TYPE) << TYPE_HAS_TARGET |
	                   (unsigned)has_extent << TYPE_HAS_EXTENT |
	                   (unsigned)type->is_declaration << TYPE_IS_DECLARATION);
	put_string(label, type->name);
	put_number(label, FIELD_NUMBERS, type->size);
	if (has_extent) {
		put_number(label, FIELD_NUMBERS, type->length);
		put_number(label, FIELD_NUMBERS, type->alignment);
	}
}

static void add_edge(struct type_graph *graph, type_id id)
{
	*vector_add(&graph->edges) = node_number(graph, id);
}

static bool add_node(struct source *source, struct type_graph *graph, type_id id)
{
	static struct members members;
	struct table_writer *label = &graph->labels;
	struct type type = {.id = id};
	struct type_node node = {.first_edge = (uint32_t)graph->edges.count};
	uint64_t previous = 0;

	members.count = 0;
	if (!source->ops->type(source, id, &type))
		return false;
	bool has_members = type_is_record(&type) || type.kind == TYPE_ENUM;

	if (has_members && !type.is_declaration && !source->ops->members(source, &type, &members))
		return false;
	if (has_members && type.name) {
		/* C++ lets a struct be declared as a class. */
		put_number(label, FIELD_NUMBERS, type.kind == TYPE_CLASS ? TYPE_STRUCT : type.kind);
		put_string(label, type.name);
		node.name = store_draft(label) & INT32_MAX;
		node.is_declaration = type.is_declaration;
	}
	put_type_head(label, &type);
	if (type.target != VOID_TYPE)
		add_edge(graph, type.target);
	for_each (member, &members) {
		uint64_t place =
		        type.kind == TYPE_ENUM ? (uint64_t)member->value : member->bit_offset;

		put_string(label, member->name);
		put_difference(label, FIELD_NUMBERS, place - previous);
		previous = place;
		if (type.kind != TYPE_ENUM) {
			put_number(label, FIELD_NUMBERS, member->bit_size);
			add_edge(graph, member->type);
		}
	}
	node.class = node.label = store_draft(label);
	*vector_add(&graph->nodes) = node;
	return true;
}

bool collect_type(struct writer *writer, type_id id)
{
	struct type_graph *graph = &writer->types;

	if (!graph->nodes.count)
		vector_add(&graph->nodes);
	node_number(graph, id);
	while (graph->nodes.count <= graph->ids.count) {
		memcpy(&id, set_member(&graph->ids, (uint32_t)graph->nodes.count), sizeof(id));
		if (!add_node(writer->source, graph, id))
			return false;
	}
	return true;
}

static const uint32_t *edges_end(const struct type_graph *graph, const struct type_node *node)
{
	return graph->edges.items +
	       (node == vector_last(&graph->nodes) ? graph->edges.count : node[1].first_edge);
}

/* Splits each class by the classes that its nodes lead to, and gives how many there are then. */
static size_t split_classes(struct type_graph *graph)
{
	uint32_t *classes = resize(NULL, graph->nodes.count + graph->edges.count, sizeof(*classes));
	uint32_t *next = classes;
	struct set signatures = {0};

	/* A signature is built where its number, and those of the nodes still to come, will go. */
	for_each (node, &graph->nodes) {
		const uint32_t *end = edges_end(graph, node);
		size_t count = 0;

		next[count++] = node->class;
		for (const uint32_t *edge = graph->edges.items + node->first_edge; edge < end;
		     edge++)
			next[count++] = graph->nodes.items[*edge].class;
		*next = set_add(&signatures, next, count * sizeof(*next));
		next++;
	}
	next = classes;
	for_each (node, &graph->nodes)
		node->class = *next++;
	size_t count = signatures.count;

	set_free(&signatures);
	free(classes);
	return count;
}

static uint32_t definition_of(const struct type_graph *graph, uint32_t number)
{
	const struct type_node *node = &graph->nodes.items[number];
	uint32_t definition = node->is_declaration ? graph->definitions[node->name] : 0;

	return definition && definition != SEVERAL ? definition : number;
}

/* A declaration stands for the definition of its name, if all of those have the same members. */
static void resolve_declarations(struct type_graph *graph)
{
	const struct type_node *nodes = graph->nodes.items;

	graph->definitions = arena_allocate(&graph->arena,
	                                    (graph->labels.contents.count + 1) * sizeof(uint32_t));
	for_each (node, &graph->nodes) {
		uint32_t *definition = &graph->definitions[node->name];

		if (node->is_declaration || *definition == SEVERAL)
			continue;
		if (!*definition)
			*definition = (uint32_t)(node - nodes);
		else if (nodes[*definition].class != node->class)
			*definition = SEVERAL;
	}
	for_each (edge, &graph->edges)
		*edge = definition_of(graph, *edge);
}

void settle_types(struct type_graph *graph)
{
	size_t count = 0, before;

	split_classes(graph);
	resolve_declarations(graph);
	for_each (node, &graph->nodes)
		node->class = node->label;
	do {
		before = count;
		count = split_classes(graph);
	} while (count > before);
	graph->numbers = arena_allocate(&graph->arena, (count + 1) * sizeof(uint32_t));
}

static uint32_t number_node(struct type_graph *graph, uint32_t node)
{
	uint32_t *number = &graph->numbers[graph->nodes.items[node].class];

	if (node && !*number) {
		*number = ++graph->last_number;
		*vector_add(&graph->pending) = node;
	}
	return *number;
}

static void write_type(struct type_graph *graph, struct table_writer *table,
                       const struct type_node *node)
{
	uint64_t own = graph->numbers[node->class], previous = own;

	copy_contents(&graph->labels, node->label, table->fields, FIELD_REFERENCES, NULL);
	for (const uint32_t *edge = graph->edges.items + node->first_edge;
	     edge < edges_end(graph, node); edge++) {
		uint64_t number = number_node(graph, *edge),
		         difference = fold_sign(number - previous);
		bool is_near = difference < NEAR_TYPES && difference < number;

		put_number(table, FIELD_REFERENCES, is_near ? difference << 1 | 1 : number << 1);
		if (is_near)
			previous = number;
	}
	end_record(table, own);
}

uint32_t type_number(struct writer *writer, type_id id)
{
	struct type_graph *graph = &writer->types;
	uint32_t node = set_find(&graph->ids, &id, sizeof(id));
	uint32_t number = node ? number_node(graph, definition_of(graph, node)) : 0;

	while (graph->pending.count)
		write_type(graph, &writer->tables[TABLE_TYPES],
		           &graph->nodes.items[graph->pending.items[--graph->pending.count]]);
	return number;
}

void type_graph_free(struct type_graph *graph)
{
	set_free(&graph->ids);
	table_free(&graph->labels);
	vector_free(&graph->nodes);
	vector_free(&graph->edges);
	vector_free(&graph->pending);
	arena_release(&graph->arena);
}

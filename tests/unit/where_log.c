#include <elf.h>

#include "core/base/file.h"
#include "core/where/log.h"
#include "tests/lib/check.h"

static struct address address_in(const char *line)
{
	struct address address = {0};

	return log_address(line, arch_find(EM_X86_64, 8), &address) ? address : (struct address){0};
}

static void reads_addresses(void)
{
	struct address address;

	CHECK_STR(address_scan("a.isra.0+0x1c/0x40 [mmc_core 1234ab] b", &address), " b");
	CHECK_STR(address.symbol, "a.isra.0");
	CHECK_STR(address.module, "mmc_core");
	CHECK_EQ(address.offset, 0x1c);
	CHECK_EQ(address.size, 0x40);
	CHECK(address_scan("add+20", &address) && address.offset == 20 &&
	      same(address.symbol, "add"));
	CHECK(address_scan("add", &address) && address.offset == 0 && same(address.symbol, "add"));
	CHECK(address_scan("c0630a58", &address) && address.offset == 0xc0630a58 &&
	      !address.symbol);
	CHECK(address_scan("fadeaway", &address) && address.offset == 0 && address.symbol);
	CHECK(!address_scan("f+", &address));
	CHECK(!address_scan("f+0x1/", &address));
	CHECK(!address_scan("f+0x10000000000000000", &address));
}

static void finds_them_in_lines(void)
{
	CHECK_STR(address_in("Jan  2 10:00:01 board kernel: [ 1.5][ T12]  ? f+0x8/0x10").symbol,
	          "f");
	CHECK_STR(address_in("[<c0101>] (f+0x0/0x8) from [<c0202>] (g+0x4/0x8 [m])").module, "m");
	CHECK_STR(address_in("2027-01-02T10:00:01+01:00 b kernel: RIP: 0010:f+0x8/0x10").symbol,
	          "f");
	CHECK(!address_in("RIP: 0010:f+0x8/0x10").is_frame);
	CHECK(!address_in("WARNING: CPU: 0 PID: 1 at a.c:3 f+0x8/0x10").is_frame);
	CHECK(address_in("lr : f+0x8/0x10").is_frame);
	CHECK_EQ(address_in("PC is at 0xc0630a58").offset, 0xc0630a58);
	CHECK_EQ(address_in("Function entered at [<c0101000>] from [<c0202020>]").offset,
	         0xc0202020);
	CHECK(!address_in("pc : [<c0630a58>]    lr : [<c0630a58>]    psr: 400e0013").text);
	CHECK(!address_in("Modules linked in: dummy(FE+)").text);
	/* The line was cut, perhaps inside the offset. */
	CHECK(!address_in("[    1.124094]  vfs_write+0x1").text);
}

static void splits_what_terminals_save(void)
{
	static const char saved[] = "\033[1;31ma\033[0m\r\r\nb\0c\n\rd\re";
	struct text log = {0}, joined = {0};
	struct strings lines = {0};

	text_add_bytes(&log, saved, sizeof(saved) - 1);
	log_split(&log, &lines);
	text_join(&joined, &lines, "|");
	CHECK_STR(text_string(&joined), "a|bc|d|e");
}

static struct registers dump_in(const char *name, const struct arch *arch)
{
	struct text log = {0};
	struct strings lines = {0};
	struct registers registers = {0};

	CHECK(read_text(format("tests/fixtures/where/oops-%s.txt", name), &log));
	log_split(&log, &lines);
	for_each (line, &lines)
		if (log_starts_dump(*line) && !registers.known)
			log_registers(&lines, (size_t)(line - lines.items), arch, &registers);
	return registers;
}

static void reads_real_dumps(void)
{
	struct registers registers = dump_in("arm", arch_find(EM_ARM, 4));

	CHECK_EQ(registers.known, 0x3fff);
	CHECK_EQ(registers.values[2], 0xffffffe8);
	CHECK_EQ(registers.values[11], 0xd0a49e44);
	CHECK_EQ(dump_in("arm64", arch_find(EM_AARCH64, 8)).known, 0xbfffffff);
	registers = dump_in("riscv64", arch_find(EM_RISCV, 8));
	CHECK_EQ(registers.known, 0xfffffffe);
	CHECK_EQ(registers.values[16], 0x646);
	registers = dump_in("x86_64", arch_find(EM_X86_64, 8));
	CHECK_EQ(registers.known, 0xffff);
	CHECK_EQ(registers.values[7], 0xffffd2ed405d3890);
	CHECK_EQ(registers.values[9], 4);
}

static void drops_values_that_lost_a_digit(void)
{
	const char *items[] = {"PC is at f+0x0/0x4", "r1 : 0000010  r0 : 00000020"};
	struct registers registers;

	log_registers(&(struct strings){items, 2, 0}, 0, arch_find(EM_ARM, 4), &registers);
	CHECK_EQ(registers.known, 1);
}

int main(void)
{
	RUN(reads_addresses);
	RUN(finds_them_in_lines);
	RUN(splits_what_terminals_save);
	RUN(reads_real_dumps);
	RUN(drops_values_that_lost_a_digit);
	return check_status();
}

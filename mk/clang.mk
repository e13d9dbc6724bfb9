# What makes a static build smaller with clang. It builds arm64, whose instructions all take four
# bytes, and so gains most from what GCC cannot do: turning repeated runs of them into calls.

# Functions share their prologues and epilogues. Scheduling and loop passes would hide repeats.
BACKEND = -homogeneous-prolog-epilog -enable-misched=false -enable-post-misched=false \
	-disable-lsr -disable-machine-licm

SMALLER_LINK = -Qunused-arguments -fuse-ld=lld -Wl,-O2,--icf=all,--no-rosegment \
	$(BACKEND:%=-Wl,-mllvm,%)

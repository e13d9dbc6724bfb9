# make install and make dist. docs/packaging.md describes both.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
INSTALL ?= install

install: install-bin install-extras

install-bin: $O/probebox
	$(INSTALL) -D -m 755 $< '$(DESTDIR)$(BINDIR)/probebox'
	for applet in $(APPLETS); do ln -sf probebox '$(DESTDIR)$(BINDIR)'/probe-$$applet || exit; done

# The man page is the binary's own --help, so a binary for another machine cannot give one.
install-extras: $O/probebox
	$(INSTALL) -D -m 644 packaging/completion.bash '$(COMPLETIONS)/probebox'
	for applet in $(APPLETS); do ln -sf probebox '$(COMPLETIONS)'/probe-$$applet || exit; done
	sed 's|@BINDIR@|$(BINDIR)|' packaging/initramfs-hook >$O/initramfs-hook
	$(INSTALL) -D -m 755 $O/initramfs-hook '$(DESTDIR)$(DATADIR)/probebox/initramfs-hook'
	@if $< --version >/dev/null 2>&1; then \
		scripts/man-page $< >$O/probebox.1 && \
		$(INSTALL) -v -D -m 644 $O/probebox.1 '$(DESTDIR)$(MANDIR)/man1/probebox.1'; \
	else \
		echo 'No man page: $< does not run on this machine.'; \
	fi
COMPLETIONS = $(DESTDIR)$(DATADIR)/bash-completion/completions

dist:
	@scripts/setup static $(ARCHES)
	@scripts/dist $(VERSION) $(ARCHES)

.PHONY: install install-bin install-extras dist

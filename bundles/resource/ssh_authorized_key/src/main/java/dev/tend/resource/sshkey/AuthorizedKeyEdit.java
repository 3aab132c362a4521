package dev.tend.resource.sshkey;

import dev.tend.kit.Presence;
import dev.tend.kit.edit.LineEdit;
import java.util.List;
import java.util.Optional;

/** Claims the lines that hold one key, whatever their options and comment. */
final class AuthorizedKeyEdit extends LineEdit {
  private final AuthorizedKeyLine key;

  AuthorizedKeyEdit(AuthorizedKeyLine key, Presence state) {
    super("key", state == Presence.EXISTS ? List.of(key.text()) : List.of());
    this.key = key;
  }

  @Override
  protected List<Integer> claim(List<String> lines) {
    Optional<String> fingerprint = Optional.of(key.fingerprint());
    return indicesOf(
        lines,
        line ->
            AuthorizedKeyLine.parse(line).map(AuthorizedKeyLine::fingerprint).equals(fingerprint));
  }

  @Override
  protected boolean isEquivalent(String found, String wanted) {
    return AuthorizedKeyLine.parse(found).equals(Optional.of(key));
  }

  /** The values of options are left out: a command or a variable may be private. */
  @Override
  protected String show(String line) {
    AuthorizedKeyLine parsed = AuthorizedKeyLine.parse(line).orElse(key);
    List<String> options =
        parsed.options().stream().map(it -> it.replaceFirst("(?s)=.*", "=...")).toList();
    return super.show(
        new AuthorizedKeyLine(options, parsed.type(), parsed.fingerprint(), parsed.comment())
            .text());
  }

  @Override
  public boolean hasPublicDiffs() {
    return true;
  }
}

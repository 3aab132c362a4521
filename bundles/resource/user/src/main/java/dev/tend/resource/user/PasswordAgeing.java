package dev.tend.resource.user;

import dev.tend.api.Failure;
import dev.tend.kit.accounts.LocalAccounts;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The dates and periods of /etc/shadow. An undo restores them, so an expired user stays expired.
 */
final class PasswordAgeing {
  /** The options of chage, in the order of the columns that follow the hash. */
  private static final List<String> OPTIONS =
      List.of("--lastday", "--mindays", "--maxdays", "--warndays", "--inactive", "--expiredate");

  private PasswordAgeing() {}

  static Optional<String> of(LocalAccounts local, String user) throws IOException {
    return local
        .shadowColumns(user)
        .filter(row -> row.size() >= 2 + OPTIONS.size())
        .map(row -> String.join(":", row.subList(2, 2 + OPTIONS.size())));
  }

  static void restore(String user, String columns, ShadowTools tools)
      throws Failure, InterruptedException {
    List<String> values = List.of(columns.split(":", -1));
    List<String> options = new ArrayList<>();
    for (int at = 0; at < OPTIONS.size(); at++) {
      options.add(OPTIONS.get(at) + "=" + (values.get(at).isEmpty() ? "-1" : values.get(at)));
    }
    tools.run("chage", options, user);
  }
}

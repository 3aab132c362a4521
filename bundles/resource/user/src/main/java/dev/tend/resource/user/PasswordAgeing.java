package dev.tend.resource.user;

import dev.tend.api.Failure;
import dev.tend.kit.accounts.AccountFile;
import dev.tend.kit.accounts.ShadowTools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The dates and periods of /etc/shadow. Without them, an expired account would return usable. */
final class PasswordAgeing {
  /** The options of chage, in the order of the columns that follow the hash. */
  private static final List<String> OPTIONS =
      List.of("--lastday", "--mindays", "--maxdays", "--warndays", "--inactive", "--expiredate");

  private PasswordAgeing() {}

  static Optional<String> of(String user) throws IOException {
    return AccountFile.SHADOW
        .row(user)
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

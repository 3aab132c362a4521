package dev.tend.kit.accounts;

import dev.tend.api.kind.Objections;
import java.util.regex.Pattern;

/** The limits that the account files put on names and numbers. The tools may be stricter. */
public final class AccountName {
  private static final Pattern NAME = Pattern.compile("(?!\\d+$)(?![-+~#. ])[^:,/\\p{Cntrl}]+");

  /** The largest uid or gid. The kernel reads the next number as -1, which means "no id". */
  public static final long LARGEST_ID = 0xFFFF_FFFEL;

  private AccountName() {}

  /** Rejects the field unless the name can be that of a user or a group. */
  public static void validate(String field, String name, Objections objections) {
    if (!NAME.matcher(name).matches()) {
      objections.reject(
          field,
          field
              + " needs the name of an account: begin with a letter or _, and use no colon, comma,"
              + " slash or line break");
    }
  }
}

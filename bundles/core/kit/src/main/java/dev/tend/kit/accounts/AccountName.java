package dev.tend.kit.accounts;

import dev.tend.api.kind.Objections;
import java.util.regex.Pattern;

/** What the account files can hold as a name. The tools may be stricter. */
public final class AccountName {
  private static final Pattern NAME = Pattern.compile("(?!\\d+$)(?![-+~#. ])[^:,/\\p{Cntrl}]+");

  /** The next number is -1 to the kernel, which means nobody. */
  public static final long LARGEST_ID = 0xFFFF_FFFEL;

  private AccountName() {}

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

package dev.tend.gapi.puppet.translate;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Translates the attributes that User and Group have in common. */
final class AccountFields {
  private static final Pattern NAME = Pattern.compile("(?!\\d+$)(?![-+~#.])[^:,/\\s\\p{Cntrl}]+");
  private static final long LARGEST_ID = 0xFFFF_FFFEL;

  private AccountFields() {}

  /** Reads whether the account is to be there, its name, and its provider. */
  static Map<String, Object> fields(AttributeReader resource, String provider)
      throws Untranslatable {
    resource.allowOnly("provider", provider);
    resource.allowOnly("forcelocal", "false", "no");
    resource.allowOnly("ensure", "present", "absent");
    String name = name(resource, "name", resource.text("name").orElse(resource.item.title()));
    boolean absent = resource.text("ensure").equals(Optional.of("absent"));
    if (absent && name.equals("root")) {
      throw new Untranslatable("Tend never removes root");
    }
    return new LinkedHashMap<>(Map.of("account", name, "state", absent ? "absent" : "exists"));
  }

  static boolean isAbsent(Map<String, Object> fields) {
    return "absent".equals(fields.get("state"));
  }

  /** Adds the account's own number, and whether another may have it too. */
  static void addNumber(AttributeReader resource, String attribute, Map<String, Object> fields)
      throws Untranslatable {
    Optional<String> given = resource.text(attribute);
    if (given.isPresent()) {
      long number = number(resource, attribute, given.get());
      if (number != 0 && "root".equals(fields.get("account"))) {
        throw new Untranslatable("Tend never gives root another number");
      }
      fields.put(attribute, number);
    }
    if (resource.flag("allowdupe", false)) {
      if (given.isEmpty()) {
        throw new Untranslatable("it has allowdupe but no " + attribute);
      }
      fields.put("allowduplicate" + attribute, true);
    }
    if (resource.flag("system", false)) {
      fields.put("system", true);
    }
  }

  /** Puppet would read a leading 0 as octal. */
  static long number(AttributeReader resource, String attribute, String text)
      throws Untranslatable {
    if (!text.matches("0|[1-9]\\d{0,9}") || Long.parseLong(text) > LARGEST_ID) {
      throw resource.unsupported(attribute);
    }
    return Long.parseLong(text);
  }

  static String name(AttributeReader resource, String attribute, String text)
      throws Untranslatable {
    if (!NAME.matcher(text).matches()) {
      throw resource.unsupported(attribute);
    }
    return text;
  }
}

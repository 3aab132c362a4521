package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Translates a User whose provider is useradd, or a Group whose provider is groupadd. */
final class AccountTranslator {
  private static final Pattern NAME = Pattern.compile("(?!\\d+$)(?![-+~#.])[^:,/\\s\\p{Cntrl}]+");
  private static final long LARGEST_ID = 0xFFFF_FFFEL;
  private static final String COLUMN = "[^:\\p{Cc}]*";

  /** Puppet writes a path as it is typed and Tend normalizes it, so they agree only on these. */
  private static final String PLAIN_PATH = "/|(/(?!\\.\\.?(/|$))[^/:\\p{Cc}]+)+";

  /** Without ensure, any of these has Puppet create the user. */
  private static final List<String> USER_PROPERTIES =
      List.of("uid", "gid", "groups", "home", "shell", "comment", "password");

  private final AttributeReader resource;
  private final Map<String, Object> fields = new LinkedHashMap<>();
  private final boolean absent;

  AccountTranslator(AttributeReader resource, String provider) throws Untranslatable {
    this.resource = resource;
    resource.allowOnly("provider", provider);
    resource.allowOnly("forcelocal", "false", "no");
    absent = resource.allowOnly("ensure", "present", "absent").equals("absent");
    fields.put("account", name("name", resource.name()));
    fields.put("state", absent ? "absent" : "exists");
    if (absent && resource.name().equals("root")) {
      throw new Untranslatable("Tend never removes root");
    }
  }

  ItemHandling group() throws Untranslatable {
    // It only affects members, and a Group with members is handed over.
    resource.ignore("auth_membership");
    if (absent) {
      resource.ignore("gid", "allowdupe", "system");
    } else {
      addNumber("gid");
    }
    return new ItemHandling.Native("group", resource.item, fields, ItemHandling.Refresh.IGNORED);
  }

  ItemHandling user() throws Untranslatable {
    resource.allowOnly("purge_ssh_keys", "false");
    resource.allowOnly("membership", "minimum", "inclusive");
    fields.put(absent ? "remove_home" : "create_home", resource.flag("managehome", false));
    boolean idle = !resource.has("ensure") && USER_PROPERTIES.stream().noneMatch(resource::has);
    if (idle || absent) {
      USER_PROPERTIES.forEach(resource::ignore);
      resource.ignore("allowdupe", "system");
    } else {
      addNumber("uid");
      addGroups();
      resource.matching("home", PLAIN_PATH).ifPresent(it -> fields.put("homedir", it));
      resource.matching("shell", PLAIN_PATH).ifPresent(it -> fields.put("shell", it));
      resource.matching("comment", COLUMN).ifPresent(it -> fields.put("comment", it));
      addPassword();
    }
    return idle
        ? ItemHandling.Passive.SILENT
        : new ItemHandling.Native("user", resource.item, fields, ItemHandling.Refresh.IGNORED);
  }

  /** Adds the account's own number, and whether another may have it too. */
  private void addNumber(String attribute) throws Untranslatable {
    Optional<String> given = resource.text(attribute);
    if (given.isPresent()) {
      long number = number(attribute, given.get());
      if (number != 0 && resource.name().equals("root")) {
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

  private void addGroups() throws Untranslatable {
    String primary = resource.text("gid").orElse(null);
    if (primary != null && primary.matches("\\d+")) {
      fields.put("gid", number("gid", primary));
    } else if (primary != null) {
      fields.put("group", name("gid", primary));
    }
    if (resource.has("groups")) {
      List<String> groups = new ArrayList<>();
      for (String group : resource.texts("groups")) {
        groups.add(name("groups", group));
      }
      fields.put("groups", groups);
      if (resource.text("membership").equals(Optional.of("inclusive"))) {
        fields.put("membership", "exact");
      }
    }
  }

  private void addPassword() throws Untranslatable {
    Value given = resource.content("password").orElse(null);
    if (given instanceof Value.Text hash && !hash.text().isEmpty() && hash.text().matches(COLUMN)) {
      fields.put("password_hash", new Value.Text(hash.text(), true, hash.place()));
    } else if (given != null) {
      throw resource.unsupported("password");
    }
  }

  /** Puppet would read a leading 0 as octal. */
  private long number(String attribute, String text) throws Untranslatable {
    if (!text.matches("0|[1-9]\\d{0,9}") || Long.parseLong(text) > LARGEST_ID) {
      throw resource.unsupported(attribute);
    }
    return Long.parseLong(text);
  }

  private String name(String attribute, String text) throws Untranslatable {
    if (!NAME.matcher(text).matches()) {
      throw resource.unsupported(attribute);
    }
    return text;
  }
}

package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Translates a User whose provider is useradd. */
final class UserTranslator implements TypeTranslator {
  /** Without ensure, any of these has Puppet create the user. */
  private static final List<String> PROPERTIES =
      List.of("uid", "gid", "groups", "home", "shell", "comment", "password");

  private static final String COLUMN = "[^:\\p{Cc}]*";

  /** Puppet writes a path as it is typed and Tend normalizes it, so they agree only on these. */
  private static final String PLAIN_PATH = "/|(/(?!\\.\\.?(/|$))[^/:\\p{Cc}]+)+";

  @Override
  public ItemHandling translate(AttributeReader resource, TranslationContext context)
      throws Untranslatable {
    Map<String, Object> fields = AccountFields.fields(resource, "useradd");
    resource.allowOnly("purge_ssh_keys", "false");
    resource.allowOnly("membership", "minimum", "inclusive");
    boolean managesHome = resource.flag("managehome", false);
    boolean idle = !resource.has("ensure") && PROPERTIES.stream().noneMatch(resource::has);
    if (idle || AccountFields.isAbsent(fields)) {
      PROPERTIES.forEach(resource::ignore);
      resource.ignore("allowdupe", "system");
      fields.put("remove_home", managesHome);
    } else {
      fields.put("create_home", managesHome);
      AccountFields.addNumber(resource, "uid", fields);
      addGroups(resource, fields);
      resource.matching("home", PLAIN_PATH).ifPresent(it -> fields.put("homedir", it));
      resource.matching("shell", PLAIN_PATH).ifPresent(it -> fields.put("shell", it));
      resource.matching("comment", COLUMN).ifPresent(it -> fields.put("comment", it));
      addPassword(resource, fields);
    }
    return idle
        ? ItemHandling.Passive.SILENT
        : new ItemHandling.Native("user", resource.item, fields, ItemHandling.Refresh.IGNORED);
  }

  private static void addGroups(AttributeReader resource, Map<String, Object> fields)
      throws Untranslatable {
    String primary = resource.text("gid").orElse(null);
    if (primary != null && primary.matches("\\d+")) {
      fields.put("gid", AccountFields.number(resource, "gid", primary));
    } else if (primary != null) {
      fields.put("group", AccountFields.name(resource, "gid", primary));
    }
    if (resource.has("groups")) {
      List<String> groups = new ArrayList<>();
      for (String group : resource.texts("groups")) {
        groups.add(AccountFields.name(resource, "groups", group));
      }
      fields.put("groups", groups);
      if (resource.text("membership").equals(Optional.of("inclusive"))) {
        fields.put("membership", "exact");
      }
    }
  }

  private static void addPassword(AttributeReader resource, Map<String, Object> fields)
      throws Untranslatable {
    Value given = resource.content("password").orElse(null);
    if (given instanceof Value.Text hash && !hash.text().isEmpty() && hash.text().matches(COLUMN)) {
      fields.put("password_hash", new Value.Text(hash.text(), true, hash.place()));
    } else if (given != null) {
      throw resource.unsupported("password");
    }
  }
}

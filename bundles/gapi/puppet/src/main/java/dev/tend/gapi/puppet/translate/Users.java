package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** User, with useradd. */
final class Users implements Translator {
  /** Without ensure, any of these has Puppet create the user. */
  private static final List<String> PROPERTIES =
      List.of("uid", "gid", "groups", "home", "shell", "comment", "password");

  private static final Pattern COLUMN = Pattern.compile("[^:\\p{Cc}]*");

  /** Puppet writes a path as it is typed, and Tend in this form. */
  private static final Pattern PLAIN_PATH = Pattern.compile("/|(/(?!\\.\\.?(/|$))[^/:\\p{Cc}]+)+");

  @Override
  public Handling translate(Attributes resource, Surroundings around) throws Untranslatable {
    Map<String, Object> fields = Accounts.fields(resource, "useradd");
    resource.allowOnly("purge_ssh_keys", "false");
    resource.allowOnly("membership", "minimum", "inclusive");
    boolean managesHome = resource.flag("managehome", false);
    boolean idle = !resource.has("ensure") && PROPERTIES.stream().noneMatch(resource::has);
    if (idle || Accounts.isAbsent(fields)) {
      PROPERTIES.forEach(resource::ignore);
      resource.ignore("allowdupe", "system");
      fields.put("remove_home", managesHome);
    } else {
      fields.put("create_home", managesHome);
      Accounts.addNumber(resource, "uid", fields);
      addGroups(resource, fields);
      addColumn(resource, "home", PLAIN_PATH, "homedir", fields);
      addColumn(resource, "shell", PLAIN_PATH, "shell", fields);
      addColumn(resource, "comment", COLUMN, "comment", fields);
      addPassword(resource, fields);
    }
    return idle
        ? Handling.Passive.MUTE
        : new Handling.Native(
            new Handling.Part("user", resource.item.title(), fields), Handling.Refresh.IGNORED);
  }

  private static void addGroups(Attributes resource, Map<String, Object> fields)
      throws Untranslatable {
    String primary = resource.text("gid").orElse(null);
    if (primary != null && primary.matches("\\d+")) {
      fields.put("gid", Accounts.number(resource, "gid", primary));
    } else if (primary != null) {
      fields.put("group", Accounts.name(resource, "gid", primary));
    }
    if (resource.has("groups")) {
      List<String> groups = new ArrayList<>();
      for (String group : resource.texts("groups")) {
        groups.add(Accounts.name(resource, "groups", group));
      }
      fields.put("groups", groups);
      if (resource.text("membership").equals(Optional.of("inclusive"))) {
        fields.put("membership", "exact");
      }
    }
  }

  private static void addColumn(
      Attributes resource, String attribute, Pattern form, String field, Map<String, Object> fields)
      throws Untranslatable {
    String text = resource.text(attribute).orElse(null);
    if (text != null) {
      if (!form.matcher(text).matches()) {
        throw resource.unusual(attribute);
      }
      fields.put(field, text);
    }
  }

  private static void addPassword(Attributes resource, Map<String, Object> fields)
      throws Untranslatable {
    Value given = resource.content("password").orElse(null);
    if (given instanceof Value.Text hash
        && !hash.text().isEmpty()
        && COLUMN.matcher(hash.text()).matches()) {
      fields.put("password_hash", new Value.Text(hash.text(), true, hash.place()));
    } else if (given != null) {
      throw resource.unusual("password");
    }
  }
}

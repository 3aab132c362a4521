package dev.tend.gapi.yaml.inventory;

import dev.tend.api.Log;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Warns, once each, of names that Ansible passes over in silence. They are not errors, since one
 * graph or one folder of variables may serve several inventories.
 */
public final class InventoryWarnings {
  private static final Pattern GROUP_TEST =
      Pattern.compile("[\"']([\\w.-]{1,300})[\"']\\s+(?:not\\s+)?in\\s+group_names\\b");

  private final Inventory inventory;
  private final Log log;
  private final Set<Place> conditions = new HashSet<>();
  private boolean filesAreChecked;

  public InventoryWarnings(Inventory inventory, Log log) {
    this.inventory = inventory;
    this.log = log;
  }

  /** Warns of the files in group_vars and host_vars that are never read. */
  public void checkFiles() {
    if (!filesAreChecked && inventory instanceof FileInventory files) {
      filesAreChecked = true;
      files.unreadFiles().forEach(problem -> log.warn(problem.toString()));
    }
  }

  /** Warns if a {@code when} asks for a group that does not exist. */
  public void checkCondition(YamlNode.Scalar condition) {
    if (conditions.add(condition.place())) {
      Set<String> groups = inventory.groups().keySet();
      for (Matcher test = GROUP_TEST.matcher(condition.text()); test.find(); ) {
        String name = test.group(1);
        if (!groups.contains(name)) {
          String cure =
              Spelling.nearest(name, groups).isPresent()
                  ? Spelling.hint(name, groups)
                  : "; if that is meant, add it with no hosts";
          log.warn(condition.place() + ": the inventory has no group \"" + name + '"' + cure);
        }
      }
    }
  }
}

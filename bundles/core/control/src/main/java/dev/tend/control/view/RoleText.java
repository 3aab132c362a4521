package dev.tend.control.view;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import java.util.List;
import java.util.stream.Collectors;

/** Says which role a resource came from. */
public final class RoleText {
  private static final int MOST_NAMED = 2;

  private RoleText() {}

  /** The first few uses, and a count of the rest. It is empty if there are none. */
  public static String of(List<RoleUse> uses) {
    String named =
        uses.stream().limit(MOST_NAMED).map(RoleUse::toString).collect(Collectors.joining(", "));
    return uses.size() > MOST_NAMED
        ? named + " and " + (uses.size() - MOST_NAMED) + " more"
        : named;
  }

  /** As in {@code file[/etc/motd] in role[base]}. */
  public static String withId(ResourceId id, List<RoleUse> uses) {
    return uses.isEmpty() ? id.toString() : id + " in " + of(uses);
  }
}

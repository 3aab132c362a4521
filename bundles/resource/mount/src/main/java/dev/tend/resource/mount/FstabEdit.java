package dev.tend.resource.mount;

import dev.tend.api.Bytes;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.LineEdit;
import java.util.List;
import java.util.Optional;

/**
 * Claims the entries of fstab for one mount point. If the mount is to be absent and names a device,
 * it claims only the entries of that device.
 */
final class FstabEdit extends LineEdit {
  private final FstabEntry entry;
  private final boolean anyDevice;

  FstabEdit(FstabEntry entry, Presence state) {
    super("fstab", state == Presence.EXISTS ? List.of(entry.text()) : List.of());
    this.entry = entry;
    this.anyDevice = state == Presence.EXISTS || entry.device().isEmpty();
  }

  /** The first entry that it claims in a text. */
  Optional<FstabEntry> entryIn(Bytes text) {
    return claimedIn(text).stream().findFirst().flatMap(FstabEntry::parse);
  }

  @Override
  protected List<Integer> claim(List<String> lines) {
    return indicesOf(lines, line -> FstabEntry.parse(line).filter(this::isOurs).isPresent());
  }

  private boolean isOurs(FstabEntry found) {
    return found.point().equals(entry.point())
        && (anyDevice || found.plainDevice().equals(entry.plainDevice()));
  }

  @Override
  protected boolean isEquivalent(String found, String wanted) {
    return FstabEntry.parse(found).filter(entry::isEquivalentTo).isPresent();
  }
}

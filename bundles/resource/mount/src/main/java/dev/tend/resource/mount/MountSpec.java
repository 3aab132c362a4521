package dev.tend.resource.mount;

import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Range;
import dev.tend.kit.Presence;
import java.nio.file.Path;
import java.util.Map;

/** The fields of a mount resource. */
@Doc("A mounted file system, and its entry in /etc/fstab.")
public record MountSpec(
    @Identity @DefaultsToName @Doc("The mount point. It is made if its parent exists.") Path path,
    @Default("exists") @Doc("Whether it should be mounted and listed.") Presence state,
    @Default("")
        @Doc(
            "A device, UUID=..., LABEL=..., a share, or the folder to bind. With state: absent,"
                + " only this is unmounted.")
        String device,
    @Default("auto") @Doc("The type of the file system, or none for a bind mount.") String type,
    @Doc("Such as {size: 1g, noexec: \"\"}. By default, defaults.") Map<String, String> options,
    @Default("0") @Range(min = 0, max = 999) @Doc("The fifth field of fstab, for dump.") int freq,
    @Default("0") @Range(min = 0, max = 999) @Doc("The sixth field: the order of checks at boot.")
        int passno) {

  Path point() {
    return path.normalize();
  }

  FstabEntry entry() {
    String fsType = type.isEmpty() ? "auto" : type;
    return new FstabEntry(
        device, point().toString(), fsType, MountOptions.of(options), freq, passno);
  }
}

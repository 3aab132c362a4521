/**
 * systemd over D-Bus, as a provider that kinds share. It is for Tend's own bundles, and may change
 * in any release. Start at {@link dev.tend.service.systemd.Bus}.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.service.systemd;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

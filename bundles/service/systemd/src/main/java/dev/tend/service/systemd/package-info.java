/** systemd over D-Bus, as a provider that kinds share. */
@NullMarked
package dev.tend.service.systemd;

import org.jspecify.annotations.NullMarked;

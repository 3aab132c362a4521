/**
 * What the user sees: lines, progress, JSON and pictures. The shell's bundle shares it, and plugins
 * must not. Jackson is private.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.cli.show;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

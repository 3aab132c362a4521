/** How a program drives the engine. Start at {@link dev.tend.engine.Engine}. */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.engine;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;

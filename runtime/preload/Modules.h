// The program and its libraries: their segments go into the table, and their
// files to `record`, as soon as they are loaded.
#pragma once

namespace memprof::preload {

/// Sends the executable to `record`. Returns whether that found it profiled.
bool sendProgram();

/// Reports the modules that are loaded now, and from now on any that is added.
void watchModules();

/// Reports the modules that are not yet known. Most announce themselves as they
/// are loaded, but one that was linked with -nostartfiles does not.
void reportNewModules();

} // namespace memprof::preload

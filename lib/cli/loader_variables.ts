/**
 * Deno lets a process that may run only named programs start none while a variable such as
 * LD_LIBRARY_PATH is set, as it is wherever CUDA is installed. Importing this module unsets them.
 */
for (const name of Object.keys(Deno.env.toObject())) {
  if (/^(DY)?LD_/.test(name)) Deno.env.delete(name);
}

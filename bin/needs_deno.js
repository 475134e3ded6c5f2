// What Node finds when it imports the npm package.
throw new Error("Gridlock's library runs on Deno. Start your script with: npx deno run -R SCRIPT");

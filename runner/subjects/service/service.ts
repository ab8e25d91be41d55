// One service of the project's config. It loads each of the user's files when that is first needed.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createFileRegistry, type FileRegistry, fromBinary, type Registry } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { IN_PROCESS, TRANSPORTS } from "../../contract/transports.js";
import { type InputError, printable } from "../../input/input-error.js";
import { noteInput } from "../../input/used-files.js";
import type { Project } from "../../plan/config/project-config.js";
import type { ServiceConfig } from "../../plan/config/service-config.js";
import { noSuchTransport } from "../../plan/config/transport-names.js";
import { noteImports, unlessStuck } from "./loading/imports.js";
import { loadHost } from "./loading/load-host.js";
import { schemaFilesAt } from "./loading/schema-files.js";
import type { Service, TransportSession } from "./observe/transport-factory.js";
import type { ServiceOutline } from "./scenarios/run-plan.js";
import type { HeaderValues, Template } from "./scenarios/scenario.js";
import { Scope } from "./scenarios/variables.js";

type OwnTransport = (service: Service & { url?: string }) => TransportSession | Promise<TransportSession>;

export interface Schema {
  /** For reading suites and making up messages. */
  registry: FileRegistry;
  /** The same types from the user's own protobuf, for the host. */
  hostRegistry: Registry;
}

export class ConfiguredService {
  readonly scope: Scope;
  readonly headers: Template<HeaderValues>;
  readonly secrets: Template<string[]>;
  readonly url: Template<string> | undefined;
  /** The variables that every step has. */
  readonly variables: string[];
  private loadedSchema: Promise<Schema> | undefined;

  constructor(
    readonly name: string,
    readonly config: ServiceConfig,
    readonly project: Project,
  ) {
    const [url, headers, secrets] = ["url", "headers", "secrets"].map((key) =>
      project.file.nodeAt(["services", name, key]),
    );
    this.scope = new Scope(project.file, []);
    this.url = url && this.scope.text(url);
    this.headers = this.scope.headers(headers);
    this.secrets = this.scope.words(secrets);
    this.variables = ["node", "transport", ...(this.isRemote ? ["url"] : []), ...(config.server ? ["tmp"] : [])];
  }

  /** Its handlers run in another process. */
  get isRemote(): boolean {
    return this.config.server !== undefined || this.config.url !== undefined;
  }

  async outline(): Promise<ServiceOutline> {
    const { name, config, project } = this;
    const own = [...(await this.ownTransports()).keys()];
    const builtIn = TRANSPORTS.filter((each) => (this.isRemote ? each !== IN_PROCESS : config.routes !== undefined));
    const known = [...new Set([...builtIn, ...own])];
    for (const [index, transport] of (config.transports ?? []).entries()) {
      if (known.includes(transport)) continue;
      const needsRoutes = (TRANSPORTS as readonly string[]).includes(transport);
      throw this.errorAt(
        ["transports", index],
        needsRoutes ? `${transport} needs a \`routes\` module.` : noSuchTransport(transport, known),
      );
    }
    return {
      name,
      transports: [...new Set(config.transports ?? (this.isRemote ? own : known))],
      withoutBidi: builtIn.filter((transport) => transport.endsWith("-h1")),
      normalisers: [...project.config.normalisers, ...config.normalisers],
      comparedHeaders: config.compareHeaders,
      neverRepeat: config.url !== undefined,
      timingSensitive: config.telemetry && this.isRemote,
      server: config.server && { ...config.server, name, folder: resolve(project.folder, config.server.folder) },
    };
  }

  schema(): Promise<Schema> {
    this.loadedSchema ??= this.loadSchema();
    return this.loadedSchema;
  }

  async ownTransports(): Promise<Map<string, OwnTransport>> {
    const { transportsModule } = this.config;
    if (transportsModule === undefined) return new Map();
    return this.reading("transportsModule", transportsModule, async (path) => {
      const module = await this.importModule(path);
      const factories = Object.entries(module.transports ?? module.default ?? {});
      if (factories.length === 0 || factories.some(([, factory]) => typeof factory !== "function")) {
        throw new Error("it has to export `transports`, with a function for each name");
      }
      return new Map(factories as [string, OwnTransport][]);
    });
  }

  async routes(): Promise<Service> {
    if (this.config.routes === undefined) return { routes: missingRoutes };
    return this.reading("routes", this.config.routes, async (path) => {
      const module = await this.importModule(path);
      const routes = module.routes ?? module.default;
      if (typeof routes !== "function") throw new Error("it has to export `routes`, a function of a Connect router");
      const { interceptors, clientInterceptors, routerOptions, transportOptions } = module;
      return { routes, interceptors, clientInterceptors, routerOptions, transportOptions } as Service;
    });
  }

  errorAt(keys: PropertyKey[], message: string): InputError {
    return this.project.file.errorAt(["services", this.name, ...keys], message);
  }

  private async loadSchema(): Promise<Schema> {
    const host = await loadHost();
    const files = await Promise.all(
      this.config.schema.map((written) =>
        this.reading("schema", written, (path) => schemaFilesAt(path, host, (module) => this.importModule(module))),
      ),
    );
    const { registry: hostRegistry, descriptors } = host.schemaOf(files.flat());
    if (![...hostRegistry].some(({ kind }) => kind === "service")) {
      throw this.errorAt(["schema"], "the schema has no service.");
    }
    const set = fromBinary(FileDescriptorSetSchema, Buffer.from(descriptors, "base64"));
    return { registry: createFileRegistry(set), hostRegistry };
  }

  private async importModule(path: string): Promise<Record<string, unknown>> {
    const host = await loadHost();
    // Before any module creates an instrument. Services can share modules, so it is for all of them or none.
    const services = Object.values(this.project.config.services);
    if (services.some(({ telemetry, server }) => telemetry && !server)) host.installTelemetry();
    noteImports();
    return unlessStuck(host.importModule(path));
  }

  /** Blames a failure on the key that names the file. */
  private async reading<Result>(
    key: string,
    written: string,
    read: (path: string) => Promise<Result>,
  ): Promise<Result> {
    const path = resolve(this.project.folder, written);
    noteInput(path);
    try {
      if (!existsSync(path)) throw new Error("it does not exist");
      return await read(path);
    } catch (error) {
      throw this.errorAt([key], `cannot use ${printable(written)}: ${error instanceof Error ? error.message : error}`);
    }
  }
}

function missingRoutes(): never {
  throw new Error("the service has no `routes` module");
}

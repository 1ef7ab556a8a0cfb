type Uniforms = Record<string, number | boolean | readonly number[]>;

/** A pair of shaders, whose uniforms are set by name. */
export class Program {
  private readonly program: WebGLProgram;
  private readonly uniforms = new Map<string, { location: WebGLUniformLocation | null; type: number }>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    sources: { vertex: string; fragment: string },
  ) {
    this.program = gl.createProgram();
    for (const [type, source] of [
      [gl.VERTEX_SHADER, sources.vertex],
      [gl.FRAGMENT_SHADER, sources.fragment],
    ] as const) {
      const shader = gl.createShader(type) as WebGLShader;
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader) ?? "");
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    for (let i = 0; i < gl.getProgramParameter(this.program, gl.ACTIVE_UNIFORMS); i++) {
      const { name, type } = gl.getActiveUniform(this.program, i) as WebGLActiveInfo;
      this.uniforms.set(name, { location: gl.getUniformLocation(this.program, name), type });
    }
  }

  use(values: Uniforms): void {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(values)) {
      const { location = null, type } = this.uniforms.get(name) ?? {};
      if (typeof value === "object") gl[value.length === 2 ? "uniform2fv" : "uniform4fv"](location, value as number[]);
      else gl[type === gl.FLOAT ? "uniform1f" : "uniform1i"](location, Number(value));
    }
  }
}

/** The one texture of a texture unit. */
export class Texture {
  constructor(
    private readonly gl: WebGL2RenderingContext,
    readonly unit: number,
  ) {
    gl.activeTexture(gl.TEXTURE0 + unit);
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    this.fill(new Uint8Array(1), 1, 1);
  }

  /** With one byte a texel, or three. */
  fill(bytes: Uint8Array, width: number, height: number): void {
    const { gl } = this;
    const [stored, given] = bytes.length === width * height ? [gl.R8, gl.RED] : [gl.RGB8, gl.RGB];
    gl.activeTexture(gl.TEXTURE0 + this.unit);
    gl.texImage2D(gl.TEXTURE_2D, 0, stored, width, height, 0, given, gl.UNSIGNED_BYTE, bytes);
  }
}

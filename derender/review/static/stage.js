/** A state in three.js. Its coordinates are left-handed, so z is turned round. */

import * as THREE from "vendor/three";
import { lookIn, paintOf, poseAt, ROLE_COLORS } from "./things.js";

const FIELD_OF_VIEW = 35;
const RAISED = 0.3; // How much more steeply than the video's camera the view starts.

/** Each fills the cube of side 1. @type {Record<string, import("vendor/three").BufferGeometry>} */
const SHAPES = {
  cube: new THREE.BoxGeometry(),
  sphere: new THREE.SphereGeometry(0.5, 24, 16),
  cone: new THREE.ConeGeometry(0.5, 1, 24),
  cylinder: new THREE.CylinderGeometry(0.5, 0.5, 1, 24),
  pyramid: new THREE.ConeGeometry(Math.SQRT1_2, 1, 4).rotateY(Math.PI / 4),
  octahedron: new THREE.OctahedronGeometry(0.5)
    .rotateY(Math.PI / 4)
    .scale(Math.SQRT2, 1, Math.SQRT2),
  bowl: new THREE.SphereGeometry(0.5, 24, 8, 0, 2 * Math.PI, Math.PI / 2, Math.PI / 2)
    .scale(1, 2, 1)
    .translate(0, 0.5, 0),
};
const FRAME = new THREE.EdgesGeometry(SHAPES.cube);

/** Its poses in one scene. @param {Thing} thing @param {Span} scene */
const posesIn = (thing, { start, stop }) =>
  [...new Set(thing.rows.slice(start, stop))].flatMap((row) => thing.poses[row] ?? []);

/** @param {Thing} thing @param {Span} scene */
function modelOf(thing, scene) {
  const look = lookIn(thing, scene);
  const paint = new THREE.MeshLambertMaterial({
    color: paintOf(look),
    transparent: true,
    side: 2,
  });
  const ink = new THREE.LineBasicMaterial({ color: ROLE_COLORS[look.role], transparent: true });
  const mesh = new THREE.Mesh(SHAPES[look.shape] ?? SHAPES.cube, paint);
  const edges = new THREE.LineSegments(FRAME, ink.clone());
  const points = posesIn(thing, scene).map((pose) => new THREE.Vector3(...pose.center));
  const path = new THREE.Line(new THREE.BufferGeometry().setFromPoints(points), ink);
  mesh.add(edges).name = thing.id;
  return { thing, mesh, edges, path };
}

export class Stage {
  /** Throws where there is no WebGL. @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.setPixelRatio(devicePixelRatio);
    this.camera = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
    this.controls = new THREE.OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", () => this.draw());
    this.world = new THREE.Group();
    this.world.scale.z = -1;
    const sun = new THREE.DirectionalLight("white", 1.6);
    sun.position.set(1, 3, -2);
    this.scene = new THREE.Scene().add(
      this.world,
      sun,
      new THREE.HemisphereLight("white", "#778", 2),
    );
    /** @type {ReturnType<typeof modelOf>[]} */
    this.models = [];
    this.bounds = new THREE.Box3();
    this.watcher = new ResizeObserver(() => this.draw());
    this.watcher.observe(canvas);
  }

  /** @param {State} state @param {Span} scene */
  load(state, scene) {
    for (const { mesh, edges, path } of this.models) {
      for (const each of [mesh.material, edges.material, path.material, path.geometry])
        each.dispose();
    }
    this.models = state.things.map((thing) => modelOf(thing, scene));
    const poses = state.things.flatMap((thing) => posesIn(thing, scene));
    this.bounds.makeEmpty();
    for (const { center, size } of poses.filter((pose) => pose.visible)) {
      const sides = new THREE.Vector3().setScalar(Math.min(Math.max(...size), 1.5));
      this.bounds.union(new THREE.Box3().setFromCenterAndSize(new THREE.Vector3(...center), sides));
    }
    if (this.bounds.isEmpty())
      this.bounds.set(new THREE.Vector3(-1, 0, -1), new THREE.Vector3(1, 1, 1));
    const span = this.bounds.getSize(new THREE.Vector3()).length();
    const cell = 10 ** Math.round(Math.log10(span / 12));
    const count = 2 * Math.ceil((0.7 * span) / cell);
    const floor = new THREE.GridHelper(count * cell, count, "#8a93a1", "#8a93a1");
    this.bounds.getCenter(floor.position).setY(0);
    this.world.clear().add(floor, ...this.models.flatMap(({ mesh, path }) => [mesh, path]));
  }

  /** From about where the video's camera is. @param {Span} scene */
  home(scene) {
    const [x, y, z] = scene.forward;
    const back = new THREE.Vector3(-x, RAISED - y, Math.abs(y) > 0.99 ? 0.6 : z).normalize();
    const span = this.bounds.getSize(new THREE.Vector3()).length();
    const target = this.bounds.getCenter(this.controls.target).multiply(this.world.scale);
    this.camera.position.copy(target).addScaledVector(back, 1.45 * span);
    Object.assign(this.camera, { near: span / 100, far: span * 100 });
    this.controls.update();
  }

  /** @param {number} frame @param {string | null} selected */
  pose(frame, selected) {
    for (const { thing, mesh, edges, path } of this.models) {
      const [pose, isChosen] = [poseAt(thing, frame), thing.id === selected];
      mesh.visible = Boolean(pose);
      path.material.opacity = isChosen ? 1 : 0.35;
      if (!pose) continue;
      mesh.position.set(...pose.center);
      mesh.scale.set(...pose.size).clampScalar(1e-4, Infinity);
      mesh.quaternion.set(...pose.rotation);
      mesh.material.opacity = pose.visible ? 1 : 0.35;
      edges.material.color.set(isChosen ? "white" : ROLE_COLORS[pose.role]);
      edges.material.opacity = isChosen ? 1 : 0.7;
    }
    this.draw();
  }

  draw() {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (!clientHeight) return;
    if (
      !this.renderer
        .getSize(new THREE.Vector2())
        .equals(new THREE.Vector2(clientWidth, clientHeight))
    ) {
      this.renderer.setSize(clientWidth, clientHeight, false);
    }
    this.camera.aspect = clientWidth / clientHeight;
    this.camera.zoom = Math.min(this.camera.aspect / 1.2, 1);
    this.camera.updateProjectionMatrix();
    this.renderer.render(this.scene, this.camera);
  }

  /** The id of what is at a point of the canvas. @param {number} x @param {number} y */
  thingAt(x, y) {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    const ray = new THREE.Raycaster();
    ray.setFromCamera(
      new THREE.Vector2((2 * x) / clientWidth - 1, 1 - (2 * y) / clientHeight),
      this.camera,
    );
    const meshes = this.models.map(({ mesh }) => mesh).filter((mesh) => mesh.visible);
    return ray.intersectObjects(meshes, false)[0]?.object.name ?? null;
  }

  dispose() {
    this.watcher.disconnect();
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}

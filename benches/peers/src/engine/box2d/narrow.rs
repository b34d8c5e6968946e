//! Box2D's shapes and its tests on them. Two circles overlap by the inline formula, which saves a call.
//!
//! SAFETY, for every call here: these are pure functions of references to valid shapes.

use boxdd_sys::ffi::{self, b2Capsule, b2Circle, b2Polygon};

use super::tree::Bounds;
use super::{from_b2, to_b2};
use crate::engine::single::{self, Contact, Vec2, circles_touch, radians, vec2};
use crate::scene::{self, Block, Unit};

/// The direction of an angle, by Box2D's own trigonometry.
pub fn direction(radians: f32) -> Vec2 {
    let pair = unsafe { ffi::b2ComputeCosSin(radians) };
    Vec2::new(pair.cosine, pair.sine)
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec2,
    pub direction: Vec2,
}

impl Pose {
    fn unturn(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.direction.dot(vector), self.direction.perp_dot(vector))
    }

    fn local(self, point: Vec2) -> Vec2 {
        self.unturn(point - self.position)
    }

    /// `other` in this pose's frame.
    fn relative(self, other: Self) -> ffi::b2Transform {
        transform(self.local(other.position), self.unturn(other.direction))
    }

    pub fn bounds(self, polygon: &b2Polygon) -> Bounds {
        unsafe { ffi::b2ComputePolygonAABB(polygon, transform(self.position, self.direction)) }
            .into()
    }
}

fn transform(position: Vec2, direction: Vec2) -> ffi::b2Transform {
    let (c, s) = direction.into();
    let (p, q) = (to_b2(position), ffi::b2Rot { c, s });
    ffi::b2Transform { p, q }
}

fn circle(centre: Vec2, radius: f32) -> b2Circle {
    let center = to_b2(centre);
    b2Circle { center, radius }
}

/// Manifolds also hold points that are only about to touch.
fn touching(manifold: ffi::b2LocalManifold) -> bool {
    let points = &manifold.points[..manifold.pointCount as usize];
    points.iter().any(|point| point.separation <= 0.0)
}

pub enum Area {
    Circle(f32),
    Polygon(Box<b2Polygon>),
}

impl From<scene::Area> for Area {
    fn from(area: scene::Area) -> Self {
        let polygon = match area {
            scene::Area::Circle { radius } => return Self::Circle(radius as f32),
            scene::Area::Sector { radius, arc } => {
                let points = single::sector_polygon(radius, arc).map(to_b2);
                let hull = unsafe { ffi::b2ComputeHull(points.as_ptr(), points.len() as i32) };
                unsafe { ffi::b2MakePolygon(&hull, 0.0) }
            }
            scene::Area::Box { half_extents, ahead } => {
                let (half, at) = (vec2(half_extents), transform(vec2([ahead, 0.0]), Vec2::X));
                unsafe { ffi::b2MakeOffsetBox(half.x, half.y, at.p, at.q) }
            }
        };
        Self::Polygon(Box::new(polygon))
    }
}

enum Outline {
    Circle(f32),
    /// With its direction. Boxed, to keep circles small.
    Polygon(Box<(b2Polygon, Vec2)>),
    Capsule(Box<(b2Capsule, Vec2)>),
}

pub struct Body {
    pub position: Vec2,
    outline: Outline,
}

impl Body {
    pub fn new(unit: &Unit) -> Self {
        // Exact, where `direction` would turn a long wall a little too far.
        let direction = Vec2::from_angle(radians(unit.facing));
        let outline = match unit.body {
            scene::Body::Circle { radius } => Outline::Circle(radius as f32),
            scene::Body::Box { half_extents } => {
                let half = vec2(half_extents);
                Outline::Polygon(Box::new((unsafe { ffi::b2MakeBox(half.x, half.y) }, direction)))
            }
            scene::Body::Capsule { half_length, radius } => {
                let capsule = b2Capsule {
                    center1: to_b2(vec2([-half_length, 0.0])),
                    center2: to_b2(vec2([half_length, 0.0])),
                    radius: radius as f32,
                };
                Outline::Capsule(Box::new((capsule, direction)))
            }
        };
        let position = vec2(unit.position);
        Self { position, outline }
    }

    /// 0 unless it is a circle.
    pub fn radius(&self) -> f32 {
        if let Outline::Circle(radius) = self.outline { radius } else { 0.0 }
    }

    fn pose(&self) -> Pose {
        Pose {
            position: self.position,
            direction: match &self.outline {
                Outline::Circle(_) => Vec2::X,
                Outline::Polygon(polygon) => polygon.1,
                Outline::Capsule(capsule) => capsule.1,
            },
        }
    }

    pub fn bounds(&self) -> Bounds {
        match &self.outline {
            Outline::Circle(radius) => Bounds::around(self.position, *radius),
            Outline::Polygon(polygon) => self.pose().bounds(&polygon.0),
            Outline::Capsule(capsule) => unsafe {
                ffi::b2ComputeCapsuleAABB(&capsule.0, transform(self.position, capsule.1))
            }
            .into(),
        }
    }

    pub fn touches_circle(&self, centre: Vec2, radius: f32) -> bool {
        let other = circle(Vec2::ZERO, radius);
        let at = || transform(self.pose().local(centre), Vec2::X);
        touching(match &self.outline {
            Outline::Circle(own) => return circles_touch(self.position - centre, own + radius),
            Outline::Polygon(own) => unsafe {
                ffi::b2CollidePolygonAndCircle(&own.0, &other, at())
            },
            Outline::Capsule(own) => unsafe {
                ffi::b2CollideCapsuleAndCircle(&own.0, &other, at())
            },
        })
    }

    pub fn touches_polygon(&self, polygon: &b2Polygon, pose: Pose) -> bool {
        let at = pose.relative(self.pose());
        touching(match &self.outline {
            Outline::Circle(radius) => unsafe {
                ffi::b2CollidePolygonAndCircle(polygon, &circle(Vec2::ZERO, *radius), at)
            },
            Outline::Polygon(own) => unsafe { ffi::b2CollidePolygons(polygon, &own.0, at) },
            Outline::Capsule(own) => unsafe {
                ffi::b2CollidePolygonAndCapsule(polygon, &own.0, at)
            },
        })
    }

    /// Sweeps a circle along `ray`. Against a round body that is a ray cast on a fatter one.
    pub fn cast(&self, id: u32, ray: &ffi::b2RayCastInput, radius: f32) -> Option<Contact> {
        let Outline::Circle(own) = self.outline else {
            return self.cast_in_frame(id, ray, radius);
        };
        let output = unsafe { ffi::b2RayCastCircle(&circle(self.position, own + radius), ray) };
        let mover = from_b2(output.point);
        let contact = || Contact::on_circle(id, output.fraction, self.position, own, mover);
        output.hit.then(contact)
    }

    fn cast_in_frame(&self, id: u32, ray: &ffi::b2RayCastInput, radius: f32) -> Option<Contact> {
        let pose = self.pose();
        let ray = ffi::b2RayCastInput {
            origin: to_b2(pose.local(from_b2(ray.origin))),
            translation: to_b2(pose.unturn(from_b2(ray.translation))),
            ..*ray
        };
        let output = match &self.outline {
            Outline::Circle(_) => unreachable!("circles need no frame"),
            Outline::Polygon(own) => cast_at_polygon(&own.0, &ray, radius),
            Outline::Capsule(own) => cast_at_capsule(own.0, &ray, radius),
        };
        output.hit.then(|| Contact {
            id,
            time: output.fraction,
            point: pose.position + pose.direction.rotate(from_b2(output.point)),
            normal: pose.direction.rotate(from_b2(output.normal)),
        })
    }
}

/// A box, in the frame of the world.
pub struct Wall(pub b2Polygon);

impl Wall {
    pub fn new(block: &Block) -> Self {
        let (half, at) = (vec2(block.half_extents), transform(vec2(block.centre), Vec2::X));
        Self(unsafe { ffi::b2MakeOffsetBox(half.x, half.y, at.p, at.q) })
    }

    /// Without the margin that Box2D adds for contacts.
    pub fn bounds(&self) -> Bounds {
        Bounds { low: from_b2(self.0.vertices[0]), high: from_b2(self.0.vertices[2]) }
    }

    pub fn stops_ray(&self, origin: Vec2, motion: Vec2) -> bool {
        unsafe { ffi::b2RayCastPolygon(&self.0, &whole_ray(origin, motion)) }.hit
    }

    /// How deep a circle is in it, and the way out.
    pub fn depth(&self, centre: Vec2, radius: f32) -> Option<(f32, Vec2)> {
        let (circle, at) = (circle(Vec2::ZERO, radius), transform(centre, Vec2::X));
        let manifold = unsafe { ffi::b2CollidePolygonAndCircle(&self.0, &circle, at) };
        touching(manifold).then(|| (-manifold.points[0].separation, from_b2(manifold.normal)))
    }

    /// When a moving circle meets it.
    pub fn cast(&self, centre: Vec2, radius: f32, motion: Vec2) -> Option<f32> {
        let output = cast_at_polygon(&self.0, &whole_ray(centre, motion), radius);
        output.hit.then_some(output.fraction)
    }
}

fn whole_ray(origin: Vec2, motion: Vec2) -> ffi::b2RayCastInput {
    ffi::b2RayCastInput { origin: to_b2(origin), translation: to_b2(motion), maxFraction: 1.0 }
}

fn cast_at_polygon(
    polygon: &b2Polygon,
    ray: &ffi::b2RayCastInput,
    radius: f32,
) -> ffi::b2CastOutput {
    let input = ffi::b2ShapeCastInput {
        proxy: unsafe { ffi::b2MakeProxy(&ray.origin, 1, radius) },
        translation: ray.translation,
        maxFraction: ray.maxFraction,
        canEncroach: false,
    };
    unsafe { ffi::b2ShapeCastPolygon(polygon, &input) }
}

fn cast_at_capsule(
    mut capsule: b2Capsule,
    ray: &ffi::b2RayCastInput,
    radius: f32,
) -> ffi::b2CastOutput {
    capsule.radius += radius;
    let mut output = unsafe { ffi::b2RayCastCapsule(&capsule, ray) };
    output.point = to_b2(from_b2(output.point) - from_b2(output.normal) * radius);
    output
}

//! Which definitions a test, a claim or a grade can reach. Where names leave a doubt, one is taken to.

use claimant_contract::DefinitionKind;
use claimant_gates::rules::words::{Id, id};
use foldhash::{HashMap, HashSet};

use super::sketch::{Uses, last_part};
use super::{Atlas, Spot};

/// Members and functions of one name in two languages have nothing to do with each other.
type Name<'a> = (&'a str, Id);

struct Walk<'a> {
    atlas: &'a Atlas,
    reached: Vec<Vec<bool>>,
    loaded: Vec<bool>,
    /// What each definition holds.
    held: HashMap<Spot, Vec<Spot>>,
    /// The members that reached code reads.
    read: HashSet<Name<'a>>,
    /// The members that any code reads.
    ever_read: HashSet<Name<'a>>,
    /// The methods of reached classes that nothing has named yet.
    waiting: HashMap<Name<'a>, Vec<Spot>>,
    pending: Vec<Spot>,
    to_load: Vec<usize>,
}

/// For each sheet and each of its definitions. `claimed` are vouched for already.
pub fn reached(atlas: &Atlas, claimed: Vec<Spot>) -> Vec<Vec<bool>> {
    let mut walk = Walk {
        atlas,
        reached: atlas.sheets.iter().map(|sheet| vec![false; sheet.sketch.parts.len()]).collect(),
        loaded: vec![false; atlas.sheets.len()],
        held: HashMap::default(),
        read: HashSet::default(),
        ever_read: HashSet::default(),
        waiting: HashMap::default(),
        pending: claimed,
        to_load: Vec::new(),
    };
    walk.prepare();
    for (at, sheet) in atlas.sheets.iter().enumerate() {
        walk.follow(at, &sheet.sketch.in_tests, &atlas.links[at].in_tests);
        walk.to_load.extend(sheet.is_test.then_some(at));
    }
    while !walk.pending.is_empty() || !walk.to_load.is_empty() {
        walk.pending.pop().into_iter().for_each(|spot| walk.reach(spot));
        walk.to_load.pop().into_iter().for_each(|sheet| walk.load(sheet));
    }
    walk.reached
}

impl<'a> Walk<'a> {
    fn name(&self, spot: Spot) -> Name<'a> {
        let sheets = &self.atlas.sheets;
        (&sheets[spot.sheet].language, id(last_part(&spot.definition(sheets).name)))
    }

    fn kind(&self, spot: Spot) -> DefinitionKind {
        spot.definition(&self.atlas.sheets).kind
    }

    /// An import may not resolve, as across projects. So a test's call also reaches the only function of that name.
    fn prepare(&mut self) {
        let mut alone: HashMap<Name<'a>, Option<Spot>> = HashMap::default();
        for (at, sheet) in self.atlas.sheets.iter().enumerate().filter(|(_, sheet)| !sheet.is_test) {
            for (position, part) in sheet.sketch.parts.iter().enumerate() {
                let spot = Spot { sheet: at, part: position };
                self.ever_read
                    .extend(part.uses.members.iter().map(|member| (sheet.language.as_str(), *member)));
                match part.holder {
                    Some(holder) => self.held.entry(Spot { part: holder, ..spot }).or_default().push(spot),
                    None if spot.definition(&self.atlas.sheets).name.contains('.') => self.wait(spot),
                    None if self.kind(spot) == DefinitionKind::Constant => {}
                    None => {
                        alone.entry(self.name(spot)).and_modify(|it| *it = None).or_insert(Some(spot));
                    }
                }
            }
        }
        for sheet in &self.atlas.sheets {
            let called = sheet.sketch.called_by_tests.iter();
            self.pending.extend(called.filter_map(|name| *alone.get(&(sheet.language.as_str(), *name))?));
        }
    }

    fn wait(&mut self, member: Spot) {
        self.waiting.entry(self.name(member)).or_default().push(member);
    }

    fn follow(&mut self, sheet: usize, uses: &Uses, spots: &[Spot]) {
        self.pending.extend(spots);
        for member in &uses.members {
            let name = (self.atlas.sheets[sheet].language.as_str(), *member);
            if self.read.insert(name) {
                self.pending.extend(self.waiting.remove(&name).unwrap_or_default());
            }
        }
    }

    fn reach(&mut self, spot: Spot) {
        if std::mem::replace(&mut self.reached[spot.sheet][spot.part], true) {
            return;
        }
        let parts = &self.atlas.sheets[spot.sheet].sketch.parts;
        self.follow(spot.sheet, &parts[spot.part].uses, &self.atlas.links[spot.sheet].parts[spot.part]);
        self.pending.extend(parts[spot.part].holder.map(|part| Spot { part, ..spot }));
        self.to_load.push(spot.sheet);
        let (members, links) = (self.held.remove(&spot).unwrap_or_default(), &self.atlas.links[spot.sheet]);
        let is_class = |used: &Spot| *used != spot && self.kind(*used) == DefinitionKind::Class;
        let has_foreign_base = !links.parts[spot.part].iter().any(is_class);
        let read_inside: HashSet<_> = members.iter().flat_map(|it| &parts[it.part].uses.members).collect();
        for member in members {
            let (part, name) = (&parts[member.part], self.name(member));
            // The code that calls it may be a base's, which cannot be seen.
            let is_hook = part.may_override
                && (!self.ever_read.contains(&name) || has_foreign_base && !read_inside.contains(&name.1));
            if part.is_implicit || is_hook || self.read.contains(&name) {
                self.pending.push(member);
            } else {
                self.wait(member);
            }
        }
    }

    /// Its top-level code runs, and its constants and those of its classes are worked out.
    fn load(&mut self, sheet: usize) {
        if std::mem::replace(&mut self.loaded[sheet], true) {
            return;
        }
        let (sketch, links) = (&self.atlas.sheets[sheet].sketch, &self.atlas.links[sheet]);
        self.follow(sheet, &sketch.on_load, &links.on_load);
        for part in 0..sketch.parts.len() {
            if self.kind(Spot { sheet, part }) == DefinitionKind::Constant {
                let others = links.parts[part].iter().copied().filter(|used| *used != Spot { sheet, part });
                self.follow(sheet, &sketch.parts[part].uses, &others.collect::<Vec<_>>());
            }
        }
        self.to_load.extend(links.loads.iter().map(|(other, _)| other));
    }
}
